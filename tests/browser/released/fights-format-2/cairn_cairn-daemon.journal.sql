BEGIN TRANSACTION;
CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    world TEXT NOT NULL,
    uuid TEXT NOT NULL,
    event TEXT NOT NULL,
    revision TEXT NOT NULL,
    at INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    record TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,'the-ford/mBoUIqX5W9Hy4L1e','Actor.Grom000000000000','4TK1aJHFLr02cRD9','1-a0120808ff19cb67',1798566086,4,'{"name":"Grom","sent":{"amount":15,"exact":true,"type":null,"critical":null,"maximum":null,"instead":null,"id":"4TK1aJHFLr02cRD9","turn":0,"had_turn":false,"kind":"wound","to":null,"restore":{}},"played":{"amount":15,"exact":true,"type":null,"critical":null,"maximum":null,"instead":null,"id":"4TK1aJHFLr02cRD9","turn":0,"had_turn":false,"kind":"wound","to":null,"restore":{}},"helper":null,"mode":"live","answers":{},"dice":[{"label":"text.str_save_f597e0","sides":20,"faces":[6],"physical":false,"dropped":[],"added":0}],"spare_dice":[],"before":{"figure":{"hp":13,"condition":"up","injuries":[],"losses":[],"notes":{},"links":[],"ruled_by":["cairn"]},"ruleset":"cairn","undo":null,"had_turn":false},"result":{"parent":null,"state":{"format":2,"world":"mBoUIqX5W9Hy4L1e","uuid":"Actor.Grom000000000000","count":1,"revision":"1-a0120808ff19cb67","turn":0,"ruleset":"cairn","stamp":"2265138fe1062aaa","figure":{"hp":0,"condition":"up","injuries":[],"losses":[{"number":1,"score":"str","amount":2,"cause":"","on_sheet":true}],"notes":{"cairn":{"felled_by":{"excess":2}}},"links":[],"ruled_by":["cairn"]},"question":null,"undo":{"revision":"1-a0120808ff19cb67","kind":"wound","amount":15,"action":null,"meant":null,"reroll":null,"typed":null,"roll":0,"helper":null,"answered":false,"felled":false},"card":"1-a0120808ff19cb67","had_turn":false,"played_to":0,"retry":null},"view":{"standing":[{"text":{"key":"standing.hp","values":{"hp":0,"max":13}},"roll":null,"bonus":0,"passed":null,"style":"plain","countdown":true}],"effects":[],"offers":[],"ticking":false,"in_danger":false,"in_peril":false,"own_turn":false,"counters":{},"countdown":null,"basis":null},"card":{"title":{"key":"title.still.up","values":{}},"name":"Grom","helper":null,"lines":[{"text":{"key":"ruleFile.wounded","values":{"amount":15}},"roll":null,"bonus":0,"passed":null,"style":"plain","countdown":false},{"text":{"key":"ruleFile.loses","values":{"amount":2,"score":{"key":"cairn.text.str_a751c5","values":{}}}},"roll":null,"bonus":0,"passed":null,"style":"plain","countdown":false},{"text":{"key":"ruleFile.test","values":{"odds":"55%","why":{"key":"cairn.text.str_save_f597e0","values":{"_public":1}},"dice":"1d20 ≤ 11"}},"roll":{"label":"text.str_save_f597e0","sides":20,"faces":[6],"physical":false,"dropped":[],"added":0},"bonus":0,"passed":true,"style":"plain","countdown":true}],"private":false,"thrown":0},"settles":"4TK1aJHFLr02cRD9","changes":[{"track":"str","by":-2,"helper":null,"item":null,"item_name":""}],"learned":[],"restore":{},"strike":null,"retire":null,"dropped":null,"taken_back":null}}');
CREATE UNIQUE INDEX by_revision ON events (world, revision);
CREATE INDEX by_event ON events (world, uuid, event);
CREATE INDEX by_world ON events (world);
COMMIT;
PRAGMA user_version = 2;
