function valueOf(field) {
  const { type, value, dataset } = field;
  if (type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  if (type === "checkbox") return field.checked ? value : null;
  if (type === "select-multiple") return [...field.selectedOptions].map((option) => option.value);
  const dtype = dataset.dtype ?? (type === "number" || type === "range" ? "Number" : "String");
  if (dtype === "Number") return value === "" ? null : Number(value);
  if (dtype === "Boolean") return value === "true";
  return dtype === "JSON" ? JSON.parse(value) : value;
}

function valueOfAll(fields) {
  if (fields[0].type !== "radio")
    return fields.length > 1 ? fields.map(valueOf) : valueOf(fields[0]);
  const chosen = fields.find((field) => field.checked);
  return chosen ? valueOf(chosen) : null;
}

/** `object` has flat, dotted keys. Disabled fields and buttons are left out. */
export class FormDataExtended extends FormData {
  constructor(form) {
    super(form);
    const counts = (field) => field.name && !field.matches("button, fieldset, :disabled");
    const named = Map.groupBy([...form.elements].filter(counts), (field) => field.name);
    this.object = Object.fromEntries([...named].map(([name, all]) => [name, valueOfAll(all)]));
  }
}
