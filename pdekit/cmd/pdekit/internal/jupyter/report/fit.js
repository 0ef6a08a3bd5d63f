// Gives each table the zoom at which it fits a printed page. A table shrinks a little before its
// cells wrap, and further only if it must.
function fitTables() {
  const pageWidth = 680; // in pixels: A4, less the margins of report.css and of a cell
  const usual = 0.9, small = 0.7;
  for (const table of document.querySelectorAll('main table')) {
    const own = table.style.width;
    const [unwrapped, wrapped] = ['max-content', 'min-content'].map(width => {
      table.style.width = width;
      return pageWidth / table.offsetWidth;
    });
    table.style.width = own;
    table.style.setProperty('--fit', Math.min(usual, Math.max(small, unwrapped), wrapped));
  }
}
addEventListener('load', () => MathJax.startup.promise.finally(fitTables));
