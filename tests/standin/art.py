"""Simple pictures, drawn here because Foundry's own art can't be shipped."""

# Backdrop, skin, hair, and the shape of hair, beard or ears.
PORTRAITS = {
    "Grom": (
        "#6b3a2a",
        "#d9a279",
        "#a8431c",
        "M17 28a15 16 0 0 1 30 0l-5-6H22zM18 34l8 5h12l8-5q0 18-14 24-14-6-14-24z",
    ),
    "Brunka": (
        "#2f5360",
        "#c68e63",
        "#e3c565",
        "M16 32a16 19 0 0 1 32 0l2 22h-6V29l-12-9-12 9v25h-6z",
    ),
    "Lorens": ("#44386b", "#ecc6a4", "#27408f", "M10 26 22 20 36 1l6 19 12 6z"),
    "Shuren": (
        "#3b5a35",
        "#8d5a3b",
        "#1d1a1c",
        "M17 36q-3-20 11-22a5 5 0 1 1 8 0q14 2 11 22l-4-12H21z",
    ),
    "Goblin": ("#4a4426", "#86a844", "#6c8c33", "M20 27 2 20l17 18zM44 27l18-7-17 18z"),
}
STRANGER = ("#3a3a44", "#9a9aa4", "#9a9aa4", "")

ICONS = {
    "skull": "M32 8C18 8 11 18 11 29q0 9 9 14v12h24V43q9-5 9-14C53 18 46 8 32 8z"
    "M17 30a6 6 0 1 0 12 0 6 6 0 1 0-12 0M35 30a6 6 0 1 0 12 0 6 6 0 1 0-12 0M32 37l-4 8h8z",
    "blood": "M32 6Q14 32 14 41a18 17 0 0 0 36 0Q50 32 32 6z",
    "unconscious": "M14 12h36v8L26 44h24v8H14v-8l24-24H14z",
    "daze": "m32 6 7 18 19 1-15 13 5 19-16-11-16 11 5-19L6 25l19-1z",
    "falling": "M24 8h16v24h14L32 56 10 32h14z",
    "regen": "M25 10h14v15h15v14H39v15H25V39H10V25h15z",
    "mystery-man": "M21 22a11 11 0 1 0 22 0 11 11 0 1 0-22 0M10 58a22 21 0 0 1 44 0z",
}
DIAMOND = "M32 8 56 32 32 56 8 32zM32 22 22 32l10 10 10-10z"


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">{body}</svg>'


def icon(name):
    return svg(f'<path fill="#f2efe6" fill-rule="evenodd" d="{ICONS.get(name, DIAMOND)}"/>')


def portrait(name):
    backdrop, skin, hair, shape = PORTRAITS.get(name, STRANGER)
    return svg(
        f'<rect width="64" height="64" fill="{backdrop}"/>'
        '<ellipse cx="32" cy="66" rx="25" ry="18" fill="#24222b"/>'
        f'<ellipse cx="32" cy="32" rx="14" ry="16" fill="{skin}"/>'
        f'<path d="{shape}" fill="{hair}"/>'
        '<g fill="#221c1a"><circle cx="26.5" cy="31" r="1.7"/>'
        '<circle cx="37.5" cy="31" r="1.7"/>'
        '<rect x="28" y="40" width="8" height="1.5"/></g>'
    )
