// A web page's plain text loses its lists' numbers and breaks its cells, so its HTML is used.

/** Markdown for copied HTML, or null if it holds no table or list. @param {string} html */
export function markdownOf(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  if (!body.querySelector("table, ol, ul")) return null;
  for (const unseen of body.querySelectorAll("style, script")) unseen.remove();
  const texts = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const words = String(texts.currentNode.nodeValue);
    texts.currentNode.nodeValue = words.replace(/\s+/g, " ").replace(/[\\|*_`<]/g, "\\$&");
  }
  // A footnote's number must not become a digit of the total before it.
  for (const raised of body.querySelectorAll("sup"))
    if (/^\d+$/.test(String(raised.textContent))) raised.prepend("^");
  for (const block of body.querySelectorAll("br, p, div, h1, h2, h3, h4, h5, h6")) {
    if (/^h\d/.test(block.localName)) block.prepend("\n\n# ");
    block.after(block.matches("br") ? "\n" : "\n\n");
  }
  // The innermost go first, so that each becomes words of the item or cell that holds it.
  for (const each of [...body.querySelectorAll("table, ol, ul")].reverse()) {
    const lines = each instanceof HTMLTableElement ? tableLines(each) : listLines(each);
    each.replaceWith(`\n\n${lines.join("\n")}\n\n`);
  }
  return String(body.textContent)
    .replace(/ *\n */g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** @param {Element} element */
const oneLine = (element) => String(element.textContent).replace(/\s+/g, " ").trim();

/** @param {Element} list */
function listLines(list) {
  let next = Number(list.getAttribute("start") ?? 1);
  return [...list.children].map((item) => {
    const number = Number(item.getAttribute("value") ?? next);
    next = number + 1;
    return `${list.matches("ol") ? `${number}.` : "-"} ${oneLine(item)}`;
  });
}

/** A cell that spans several rows or columns holds for each of them. @param {HTMLTableElement} table */
function tableLines(table) {
  /** @type {string[][]} */
  const grid = [...table.rows].map(() => []);
  [...table.rows].forEach((row, y) => {
    let x = 0;
    for (const cell of row.cells) {
      while (x in grid[y]) x++;
      for (const spanned of grid.slice(y, y + (cell.rowSpan || 1)))
        for (let more = 0; more < cell.colSpan; more++) spanned[x + more] = oneLine(cell);
    }
  });
  const columns = Array.from({ length: Math.max(0, ...grid.map((cells) => cells.length)) });
  const [first = [], ...rest] = grid;
  const lines = [first, columns.map(() => "---"), ...rest].map(
    (cells) => `| ${columns.map((_, x) => cells[x] ?? "").join(" | ")} |`,
  );
  return table.caption ? [`# ${oneLine(table.caption)}`, "", ...lines] : lines;
}
