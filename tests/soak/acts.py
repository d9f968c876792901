"""What people do at the table. A step is one or more acts, with no pause between them."""

from dataclasses import dataclass, field

from tests.browser.game import API, SCRIPTS

from .outcome import body_of, catching_up, ours, state_of
from .setting import UUIDS

ENCOUNTER = "game.combats.contents[0]"
TWO_ROUNDS = "'fantasy-trip', 'useFTInitiative'"
TRACKER_BUTTONS = (
    "startCombat", "nextTurn", "previousTurn", "nextRound", "previousRound", "endCombat",
)  # fmt: skip
IS_PRONE = "({ name, flags }) => name === 'Prone' && !flags.bleedout?.effect"
BODY = f"(await import('{SCRIPTS}/actors/lookup.js')).figureAt(standin.actor(a.figure).uuid)"
# Each makes one write, of the kind named, so a person can see whether it took.
WRITES = {
    "hit": ("entry", f"a => {API}.hit(standin.actor(a.figure), a.amount, a.details)"),
    "heal": ("entry", f"a => {API}.heal(standin.actor(a.figure), a.amount, a.details)"),
    "bar": ("entry", f"async a => standin.bar({BODY}.token?.name ?? {BODY}.name, -a.amount)"),
    "stable status": ("entry", f"async a => {BODY}.toggleStatusEffect('stable')"),
    "transform": (
        "form",
        "a => standin.actor(a.figure).transformInto(standin.actor('Bear'), { keep: ['hp'] })",
    ),
    "revert": ("form", f"async a => {BODY}.revertOriginalForm()"),
    "stand up": (
        "stand",
        f"async a => {BODY}.effects.find({IS_PRONE}).delete()",
    ),
    "hand step": ("turn", f"() => {API}.stepTurn()"),
    "new encounter": (
        "encounter",
        "() => CONFIG.Combat.documentClass.create({ scene: canvas.scene.id, active: true })",
    ),
    "add combatants": (
        "encounter",
        f"""() => {ENCOUNTER}.createEmbeddedDocuments("Combatant", canvas.scene.tokens.map(
          ({{ id, actorId }}, initiative) =>
            ({{ tokenId: id, actorId, initiative, sceneId: canvas.scene.id }})))""",
    ),
    "set round": ("encounter", f"a => {ENCOUNTER}.update({{ round: a.round }})"),
    "pick who goes": ("encounter", f"a => {ENCOUNTER}.update({{ turn: a.place }})"),
    "new initiative": (
        "encounter",
        f"a => {ENCOUNTER}.combatants.contents[a.place].update({{ initiative: a.initiative }})",
    ),
    "rounds to a turn": (
        "other",
        f"() => game.settings.set({TWO_ROUNDS}, !game.settings.get({TWO_ROUNDS}))",
    ),
    **{method: ("encounter", f"() => {ENCOUNTER}.{method}()") for method in TRACKER_BUTTONS},
}
SEND = f"async (click) => (await import('{SCRIPTS}/link/clicks.js')).send(click)"


@dataclass(frozen=True)
class Act:
    """`kind` is one of WRITES, or else a kind of click."""

    kind: str
    by: str = "gm"
    given: dict = field(default_factory=dict)

    def __repr__(self):
        return f"{self.by}: {self.kind} {self.given or ''}".strip()

    def click(self, world):
        """The message that the button would send, as the world now stands."""
        given = dict(self.given)
        click = {"kind": self.kind}
        if "figure" in given:
            click |= self._aimed_at(world, given.pop("figure"))
        if "figures" in given:
            click["figures"] = [self._aimed_at(world, name) for name in given.pop("figures")]
        if "helper" in given:
            click["helper"] = UUIDS[given.pop("helper")]
        return click | given

    def _aimed_at(self, world, name):
        state = state_of(world, name)
        if self.kind in ("undo", "correct"):
            revision = state["undo"]["revision"]
        else:
            revision = (
                state and state["card" if self.kind in ("answer", "withdraw") else "revision"]
            )
        return {"uuid": UUIDS[name], "revision": revision}


@dataclass(frozen=True)
class Step:
    acts: tuple[Act, ...]
    # The faces that each figure throws in this step, by name.
    dice: dict[str, list[int]] = field(default_factory=dict, repr=False)
    # A stretch of play that the daemon misses when there are faults. Its questions come after it.
    long: bool = False


def act(kind, by="gm", /, **given):
    return Act(kind, by, given)


def plain_answer(world):
    """To the first question that is open. It is the same whenever it is given."""
    struck = {UUIDS[name] for name in UUIDS if ours(body_of(world, name)).get("inbox")}
    for name in UUIDS:
        if asked := (state_of(world, name) or {}).get("question"):
            # With the daemon there, a helper's blows would have been settled before this answer.
            if asked["helper"] in struck and catching_up(world):
                continue
            values = {blank["name"]: plainest(blank) for blank in asked["question"]["blanks"]}
            return act("answer", figure=name, values=values)
    return None


def plainest(blank):
    if blank["kind"] == "choice":
        return blank["choices"][0]["value"]
    return {"dice": "roll", "tick": False}.get(
        blank["kind"], min(max(9, blank["low"]), blank["high"])
    )
