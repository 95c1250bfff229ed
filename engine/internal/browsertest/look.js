// This lists the faults of a page's layout: what is cut off, too small to read, or written over other text.
(() => {
  const smallest = 12, slack = 1.5, mostTold = 12;
  const width = document.documentElement.clientWidth;
  const root = document.querySelector("dialog[open]") ?? document.body;
  const faults = [], lines = [];
  const tell = (fault, e) => faults.push(`${fault}: ${e.closest("[id]")?.id ?? ""} ${e.tagName} “${e.textContent.trim().slice(0, 40)}”`);
  const sticksOut = (box, frame) => box.left < frame.left - slack || box.right > frame.right + slack;

  // What lies in a box that scrolls, or that ends in an ellipsis, is not cut off by the window.
  function clipperOf(e) {
    for (let outer = e.parentElement; outer && outer !== document.body; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      if (outer !== root && (style.overflowX === "auto" || style.textOverflow === "ellipsis")) return outer;
    }
  }

  function lookAtDrawn(text) {
    const box = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect(), { a, b } = text.getScreenCTM();
    if (parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < smallest - 0.01) tell("too small", text);
    if (sticksOut(box, frame) || box.top < frame.top - slack || box.bottom > frame.bottom + slack) tell("outside its figure", text);
    const slanted = Math.abs(a * b) > 0.01; // and so its box is far larger than its letters
    if (!slanted) lines.push({ box, e: text });
  }

  function lookAtSet(e, texts) {
    if (parseFloat(getComputedStyle(e).fontSize) < smallest) tell("too small", e);
    if (clipperOf(e)) return;
    for (const text of texts) {
      const range = document.createRange();
      range.selectNodeContents(text);
      for (const box of range.getClientRects()) lines.push({ box, e });
    }
  }

  for (const e of root.querySelectorAll("*")) {
    if (e.ownerSVGElement && e.tagName !== "text" || !e.checkVisibility() || e.getBoundingClientRect().width === 0) continue;
    if (sticksOut(e.getBoundingClientRect(), { left: 0, right: width }) && !clipperOf(e)) tell("cut off", e);
    const texts = [...e.childNodes].filter(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (e.ownerSVGElement) lookAtDrawn(e);
    else if (texts.length > 0) lookAtSet(e, texts);
  }

  // A line's box is taller than its letters, so two lines may share a part of their height.
  lines.sort((a, b) => a.box.top - b.box.top);
  lines.forEach(({ box, e }, i) => {
    if (box.right > width + slack) tell("cut off", e);
    for (let j = i + 1; j < lines.length && lines[j].box.top < box.bottom; j++) {
      const other = lines[j].box;
      const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      const down = Math.min(box.bottom, other.bottom) - other.top;
      if (across > slack && down > Math.min(box.height, other.height) / 3) tell(`over “${lines[j].e.textContent.slice(0, 20)}”`, e);
    }
  });
  return faults.slice(0, mostTold).join("\n");
})()
