"""Applies a client's write to the world, as Foundry's server would."""

import copy
import json
from dataclasses import dataclass
from typing import Any

from .world import EMBEDDED, by_id, merge, random_id, setting_id


class Refused(Exception):
    """The server turned a write down. The writer's promise rejects with this text."""


@dataclass
class Write:
    """One request. `data` lists sources (create), diffs with `_id` (update) or ids (delete)."""

    user: str
    tab: Any
    type: str
    action: str
    data: list
    options: dict
    parent: str | None = None
    error: str | None = None
    # The key of the setting that is written, which an update doesn't carry.
    setting: str | None = None


def must_exist(document, kind, wanted):
    if document is None:
        raise Refused(f'{kind} "{wanted}" does not exist!')
    return document


class Shelf:
    """The embedded documents of one kind in one parent."""

    def __init__(self, own, inherited=()):
        self.own = own
        self.inherited = inherited

    def get(self, wanted):
        found = by_id(self.own, wanted) or by_id(self.inherited, wanted)
        return None if found is None or "_tombstone" in found else found

    def put(self, document):
        old = by_id(self.own, document["_id"])
        if old is None:
            self.own.append(document)
        else:
            self.own[self.own.index(old)] = document

    def remove(self, wanted):
        if by_id(self.inherited, wanted):
            self.put({"_id": wanted, "_tombstone": True})
        else:
            self.own.remove(by_id(self.own, wanted))

    def edit(self, wanted):
        """A token takes its own copy of an inherited document on first changing it."""
        self.put(copy.deepcopy(self.get(wanted)))
        return self.get(wanted)


class Place:
    """A document that a uuid leads to. For a token's actor, `data` is the delta."""

    def __init__(self, world, data, base=None):
        self.world = world
        self.data = data
        self.base = base or {}

    def shelf(self, field):
        return Shelf(self.data.setdefault(field, []), self.base.get(field, []))

    def child(self, kind, wanted):
        if kind == "Actor":
            base = must_exist(self.world.actors.get(wanted), kind, wanted)
            return Place(self.world, self.data.setdefault("delta", {}), base)
        shelf = self.shelf(EMBEDDED[kind])
        must_exist(shelf.get(wanted), kind, wanted)
        return Place(self.world, shelf.edit(wanted))

    def update(self, changes):
        lists = [field for field in EMBEDDED.values() if field in changes]
        merge(self.data, {k: v for k, v in changes.items() if k not in [*lists, "_id"]})
        for field in lists:
            shelf = self.shelf(field)
            for each in changes[field]:
                old = shelf.get(each.get("_id")) or {"_id": random_id()}
                shelf.put(merge(copy.deepcopy(old), each))


def apply(world, write, duplicate_id):
    """Apply the whole write or none of it. Returns the top-level documents it touched, by id."""
    if write.action == "create":
        for source in write.data:
            source["_id"] = source.get("_id") or random_id()
    if write.type == "Setting":
        return "Setting", apply_to_settings(world, write)
    root_type = (write.parent or write.type).split(".")[0]
    stored = world.collection(root_type)
    if write.parent:
        roots = apply_embedded(world, stored, write)
    else:
        roots = dict(apply_top(world, stored, write, each, duplicate_id) for each in write.data)
    for root_id, root in roots.items():
        if root is None:
            del stored[root_id]
        else:
            stored[root_id] = root
    return root_type, roots


def apply_top(world, stored, write, entry, duplicate_id):
    wanted = entry if write.action == "delete" else entry["_id"]
    if write.action == "create":
        if wanted in stored and duplicate_id == "reject":
            raise Refused(f"The _id [{wanted}] already exists within the {write.type} collection")
        return wanted, copy.deepcopy(entry)
    root = copy.deepcopy(must_exist(stored.get(wanted), write.type, wanted))
    if write.action == "delete":
        return wanted, None
    Place(world, root).update(entry)
    return wanted, root


def apply_embedded(world, stored, write):
    root_type, root_id, *path = write.parent.split(".")
    root = copy.deepcopy(must_exist(stored.get(root_id), root_type, root_id))
    place = Place(world, root)
    for kind, wanted in zip(path[::2], path[1::2], strict=True):
        place = place.child(kind, wanted)
    for entry in write.data:
        if write.action == "update":
            place.child(write.type, entry["_id"]).update(entry)
            continue
        shelf = place.shelf(EMBEDDED[write.type])
        if write.action == "delete":
            must_exist(shelf.get(entry), write.type, entry)
            shelf.remove(entry)
        elif shelf.get(entry["_id"]):
            raise Refused(f"The _id [{entry['_id']}] already exists within the parent collection")
        else:
            shelf.put(copy.deepcopy(entry))
    return {root_id: root}


def setting_source(key, value):
    return {"_id": setting_id(key), "key": key, "value": json.dumps(value)}


def setting_key(world, write):
    if write.type != "Setting":
        return None
    (entry,) = write.data
    if write.action == "create":
        return entry["key"]
    wanted = entry if write.action == "delete" else entry["_id"]
    return next((key for key in world.settings if setting_id(key) == wanted), None)


def apply_to_settings(world, write):
    (entry,) = write.data
    key = must_exist(setting_key(world, write), "Setting", entry)
    if write.action == "delete":
        del world.settings[key]
        return {entry: None}
    if write.action == "create" and key in world.settings and world.twin_settings is not None:
        world.twin_settings[entry["_id"]] = entry
        return {entry["_id"]: entry}
    world.settings[key] = json.loads(entry["value"])
    entry["_id"] = setting_id(key)
    return {entry["_id"]: setting_source(key, world.settings[key])}
