/** Strips HTML down to what Foundry's allow-list keeps, as its typings give it. */

const words = (text) => text.split(/\s+/);

const TAGS = words(`header main section article aside nav footer div address h1 h2 h3 h4 h5 h6 hr br
  p blockquote summary details span code pre a label abbr cite mark q small time var kbd samp dfn
  sub sup strong em b i u s del ins ol ul li dl dd dt menu table thead tbody tfoot tr th td col
  colgroup form input select option button datalist fieldset legend meter optgroup progress
  textarea output figure figcaption caption img`);

const ATTRIBUTES = {
  "*": "class id title style draggable tabindex dir hidden inert role lang autofocus spellcheck",
  a: "href name target rel",
  button: "disabled name type value",
  details: "open",
  fieldset: "disabled",
  img: "height src width alt",
  input: "checked disabled name value placeholder type list max min readonly size step required",
  label: "for",
  meter: "value min max low high optimum",
  ol: "reversed start type",
  optgroup: "disabled label",
  option: "disabled selected label value",
  progress: "max value",
  select: "name disabled multiple size required",
  td: "colspan rowspan",
  textarea: "rows cols disabled name readonly required",
  th: "abbr colspan rowspan scope",
};

function allowed(tag, { name, value }) {
  if (/^\s*javascript:/i.test(value) && ["href", "src"].includes(name)) return false;
  const names = words(`${ATTRIBUTES["*"]} ${ATTRIBUTES[tag] ?? ""}`);
  return /^(data|aria)-/.test(name) || names.includes(name);
}

export function sanitise(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const element of template.content.querySelectorAll("*")) {
    const tag = element.localName;
    if (tag === "script" || tag === "style") element.remove();
    else if (!TAGS.includes(tag)) element.replaceWith(...element.childNodes);
    for (const attribute of [...element.attributes]) {
      if (!allowed(tag, attribute)) element.removeAttribute(attribute.name);
    }
  }
  return template.innerHTML;
}
