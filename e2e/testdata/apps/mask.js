import IMask from "imask";

function field(label, options) {
  const input = Object.assign(document.createElement("input"), { ariaLabel: label });
  document.getElementById("app").append(input);
  return IMask(input, options);
}

const masks = {
  phone: field("Phone", { mask: "(000) 000-0000" }),
  start: field("Start", { mask: "00/00/0000", lazy: false }),
  amount: field("Amount", { mask: Number, thousandsSeparator: ",", radix: "." }),
};
window.state = () => Object.fromEntries(Object.entries(masks).map(([key, mask]) => [key, mask.unmaskedValue]));
