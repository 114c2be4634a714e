// Replaces a report with a line that says how the browser laid it out.
const all = (selector) => [...document.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
const isClipped = (text) => {
  const [inner, outer] = [box(text), box(text.closest("svg"))];
  return inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom;
};
const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
const collides = (text) =>
  [...text.closest("svg").querySelectorAll("text")].some((other) => other !== text && meet(box(text), box(other)));
const root = document.documentElement;
document.body.textContent = [
  `drawn ${all("svg").filter((svg) => box(svg).width > 300 && svg.querySelector("circle, polyline")).length}`,
  `clipped ${all("svg text").filter(isClipped).length}`,
  `colliding ${all("svg text").filter(collides).length}`,
  `linked ${all("[src], [href]:not([href^='#'])").length}`,
  `overflows ${root.scrollWidth > root.clientWidth}`,
  `commands ${all("td code").filter((code) => code.textContent.startsWith("giveway junction --seed")).length}`,
].join(", ");
