"""The changes that bring the sheets' tracks to where an event has left them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from bleedout.engine.draft import Draft
from bleedout.engine.events import Refresh
from bleedout.model.tracks import DOSE, PRONE, Track, TrackChange
from bleedout.model.view import View


def track_changes(draft: Draft, view: View) -> tuple[TrackChange, ...]:
    """One for each track, since an event that is played again may spend what it gives back."""
    net: Counter[TrackChange] = Counter()
    for change in (*_counters(draft, view), *_pools(draft), *_helpers(draft)):
        net[replace(change, by=0)] += change.by
    return tuple(replace(change, by=by) for change, by in net.items() if by)


def counters_seen(draft: Draft) -> dict[str, int]:
    """Those that the sheet keeps, as far as the rules can count them."""
    tracks, shown = _tracks(draft), draft.request.sheet.counters
    return {x.name: max(0, min(shown[x.name], x.high)) for x in tracks if x.name in shown}


def only_follows_sheet(draft: Draft) -> bool:
    """Gaining or using something on the sheet, with no harm done, is nothing to undo."""
    was, now = draft.before.figure, draft.moment.figure
    if not isinstance(draft.played, Refresh) or was.condition != now.condition:
        return False
    lasting = {track.name for track in _tracks(draft) if track.during is None}
    counters = {name: n for name, n in counters_seen(draft).items() if name in lasting}
    return draft.with_counters(was, counters) == now


def _tracks(draft: Draft) -> tuple[Track, ...]:
    return draft.rules.ruleset.tracks if draft.rules.ruleset else ()


def _counters(draft: Draft, view: View) -> Iterator[TrackChange]:
    highs = {track.name: track.high for track in _tracks(draft)}
    spent = {each.track: -each.by for each in draft.undone if not each.helper}
    for name, seen in counters_seen(draft).items():
        # What an undo gives back to a sheet that holds more than the rules can count.
        beyond = max(0, seen + spent.get(name, 0) - highs[name])
        yield TrackChange(name, view.counters.get(name, seen) - seen + beyond)


def _pools(draft: Draft) -> Iterator[TrackChange]:
    """The sheet shows the losses of the stored state."""
    moved: Counter[str] = Counter()
    stored = draft.state.figure.losses if draft.state else ()
    for sign, losses in ((1, stored), (-1, draft.moment.figure.losses)):
        for loss in losses:
            moved[loss.score] += sign * loss.amount * loss.on_sheet
    return (TrackChange(score, by) for score, by in moved.items())


def _helpers(draft: Draft) -> Iterator[TrackChange]:
    yield from (change.reversed() for change in draft.undone if change.helper)
    moment, helper = draft.moment, draft.moment.helper
    if helper and helper.dose and moment.dose_spent:
        yield TrackChange(DOSE.name, -1, helper.uuid, helper.dose.item, helper.dose.name)
    if helper:
        yield from (TrackChange(name, -n, helper.uuid) for name, n in moment.helper_paid.items())
    if helper and moment.helper_prone and not helper.prone:
        yield TrackChange(PRONE.name, 1, helper.uuid)
