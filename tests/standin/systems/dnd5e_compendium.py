"""What keeps a character alive, laid out as in D&D 5e 5.3.3's compendiums, and three who have it.

The ids, identifiers, uses and effects are the system's. It has no effect for the 2014 Lucky, Death
Ward or Spare the Dying, and no uses for the 2014 Relentless Rage.
"""

from dataclasses import dataclass

from ..party import GOBLIN, Figure, build

MODES = {"add": 2, "override": 5}
SPENDS_A_USE = {"consumption": {"targets": [{"type": "itemUses", "value": "1"}]}}
HEALS_ONE = {"healing": {"formula": "1"}}


def uses(most, period):
    return {"max": str(most), "spent": 0, "recovery": [{"period": period, "type": "recoverAll"}]}


@dataclass
class Compendium:
    edition: str = "2024"
    generation: int = 13

    @property
    def modern(self):
        return self.edition == "2024"

    def item(self, name, kind, ids, effect=None, activity=None, **system):
        """`ids` are those of 2024 and 2014. An effect that isn't transferred goes on the card."""
        on_card = [{"_id": effect["_id"]}] if effect and not effect["transfer"] else []
        system = {
            "identifier": name.lower().replace(" ", "-"),
            "source": {"rules": self.edition},
            "activities": {"dnd5eactivity000": {"effects": on_card, **(activity or {})}},
            **system,
        }
        item = {"_id": ids[not self.modern], "name": name, "type": kind, "system": system}
        return item | {"effects": [effect] if effect else []}

    def effect(self, id, name, *changes, transfer=False, **fields):
        if self.generation >= 14:
            listed = [{"key": key, "type": how, "value": value} for key, how, value in changes]
            fields["system"] = {"changes": listed}
        else:
            listed = [{"key": key, "mode": MODES[how], "value": v} for key, how, v in changes]
            fields["changes"] = listed
        return {"_id": id, "name": name, "transfer": transfer, **fields}

    def spell(self, name, ids, level, effect=None, activity=None, prepared=1, **system):
        casting = {"level": level, "method": "spell", "prepared": prepared}
        return self.item(name, "spell", ids, effect, activity, **casting, **system)

    def luck(self):
        sets_flag = ("flags.dnd5e.halflingLucky", "override", "true")
        effect = self.modern and self.effect("k1FDpZEBCHzRsFSA", "Luck", sets_flag, transfer=True)
        name, ids = "Luck" if self.modern else "Lucky", ("phbsptLuck000000", "LOMdcNAGWh5xpfm4")
        return self.item(name, "feat", ids, effect, type={"value": "race"})

    def relentless_endurance(self):
        ids, activity = ("phbsptRelentless", "97c8i9Z28thvZuA8"), SPENDS_A_USE | HEALS_ONE
        system = {"type": {"value": "race"}, "uses": uses(1, "lr")}
        return self.item("Relentless Endurance", "feat", ids, None, activity, **system)

    def rage(self, raging=False):
        """Its effect is switched on where it is. In 2024 the card can also apply a copy."""
        id = "G5XZTi4zYTFiHVll" if self.modern else "eWhL8hUr0c2ujDUm"
        strong = ("system.abilities.str.save.roll.mode", "add", "1")
        effect = self.effect(id, "Rage", strong, transfer=True, disabled=not raging)
        activity = SPENDS_A_USE | {"effects": [{"_id": id}] * self.modern}
        ids, system = ("phbbrbRage000000", "VoR0SUrNX5EJVPIO"), {"type": {"value": "class"}}
        return self.item("Rage", "feat", ids, effect, activity, uses=uses(4, "lr"), **system)

    def relentless_rage(self):
        ids, system = ("phbbrbRelentless", "FqfmbPgxiyrWzhYk"), {"type": {"value": "class"}}
        counted = {"activity": SPENDS_A_USE, "uses": uses(20, "sr")} if self.modern else {}
        return self.item("Relentless Rage", "feat", ids, **counted, **system)

    def survivor(self):
        """Only that of 2024 has Defy Death, which is in its description alone."""
        ids = ("phbftrSurvivor00", "ipG5yx1tRNmeJfSH")
        return self.item("Survivor", "feat", ids, type={"value": "class"})

    def periapt(self, equipped=True, attuned=True):
        ids = ("dmgPeriaptOfWoun", "DWwBkOFuYf5VN3M2")
        worn = {"attunement": "required", "attuned": attuned, "equipped": equipped}
        return self.item("Periapt of Wound Closure", "equipment", ids, properties=["mgc"], **worn)

    def death_ward(self):
        effect = self.modern and self.effect("mLUL8mRFsCzleR5d", "Protection from Death")
        return self.spell("Death Ward", ("phbsplDeathWard0", "VtCXMdyM6mAdIJZb"), 4, effect)

    def spare_the_dying(self):
        effect = self.modern and self.effect("4werkFeLTqFwHRIa", "Stabilized", statuses=["stable"])
        ids = ("phbsplSparetheDy", "8zT7njvqbpXs4Cel")
        return self.spell("Spare the Dying", ids, 0, effect, prepared=2 * self.modern)

    def revivify(self, prepared=1):
        ids = ("phbsplRevivify00", "LmRHHMtplpxr9fX6")
        return self.spell("Revivify", ids, 3, None, HEALS_ONE, prepared)

    def bless(self):
        id = "1dzvDffEh8wZ0oQy" if self.modern else "8rP3gwmXVTgZqYZE"
        effect = self.effect(id, "Blessed", ("system.bonuses.abilities.save", "add", "1d4"))
        ids = ("phbsplBless00000", "8dzaICjGy6mTUaUr")
        return self.spell("Bless", ids, 1, effect, properties=["concentration"])


def hero(system, figure, profession, level, *items):
    actor = build(system, figure)
    (taken,) = actor["items"]
    taken["name"] = profession
    taken["system"] |= {"levels": level, "identifier": profession.lower()}
    actor["items"] += items
    return actor


def add_heroes(world, system, edition="2024", generation=13):
    """A halfling with Inspiration, a raging orc under Death Ward, and the cleric who cast it."""
    book = Compendium(edition, generation)
    world.settings["dnd5e.rulesVersion"] = "modern" if book.modern else "legacy"

    pip = hero(system, Figure("Pip", 18, dexterity=16), "Rogue", 3, book.luck())
    pip["system"]["attributes"]["inspiration"] = True
    world.add_actor(pip, owner="Player 1", at=(2, 2))

    ward = book.death_ward()
    spells = (book.spare_the_dying(), book.revivify(), book.bless(), ward)
    maren = hero(system, Figure("Maren", 40, constitution=12), "Cleric", 7, *spells)
    maren["system"]["abilities"]["wis"]["value"] = 16
    maren["system"]["skills"] = {"med": {"value": 1}}
    maren = world.add_actor(maren, owner="Player 2", at=(3, 2))

    features = (book.relentless_endurance(), book.rage(raging=True), book.relentless_rage())
    ugga = hero(
        system, Figure("Ugga", 60, strength=18, constitution=16), "Barbarian", 11, *features
    )
    ugga["system"]["abilities"]["con"]["proficient"] = 1
    cast = f"Actor.{maren['_id']}.Item.{ward['_id']}"
    if book.modern:
        (effect,) = ward["effects"]
        applied = {"_id": "wardOnUgga000000", "origin": f"{cast}.ActiveEffect.{effect['_id']}"}
        ugga["effects"] = [effect | applied]
    else:
        # One that the GM has added to the spell, and applied.
        ugga["effects"] = [book.effect("wardOnUgga000000", ward["name"], origin=cast)]
    world.add_actor(ugga, owner="Player 1", at=(3, 3))

    goblin = world.add_actor(build(system, GOBLIN), linked=False)
    world.add_token(goblin, (5, 2))
