export const MODULE = "bleedout";

/** Marks a write as ours, so that it isn't taken for a blow or a hand edit. */
export const ours = () => ({ bleedout: { commit: true } });
