// Starts MathJax. Its loader runs scripts from mathJaxParts, which mathjax.go writes, and so makes no request.
{
  // These redefine standard commands, so they wait for \require.
  const onRequest = ['colorv2', 'physics'];
  const extensions = Object.keys(mathJaxParts).map(path => path.match(/extensions\/(\w+)/)?.[1])
    .filter(name => name && !onRequest.includes(name));

  // MathJax 4 has dropped these commands of version 3, or has no glyph for them in the TeX font.
  const macros = {models: '\u22A8', divsymbol: '\\mathbin{\u00F7}', centercolon: '\\vcentercolon'};
  for (const arrow of ['longleftrightarrows', 'longrightleftharpoons', 'longRightleftharpoons', 'longLeftrightharpoons',
    'xRightleftharpoons', 'xLeftrightharpoons']) macros[arrow] = `\\mhchem${arrow}`;
  const ready = () => {
    MathJax.startup.defaultReady();
    const {MapHandler: {MapHandler}, Token: {Macro}} = MathJax._.input.tex;
    for (const commands of ['macros', 'text-macros'].map(name => MapHandler.getMap(name))) {
      for (const [name, variant] of [['scr', 'script'], ['bbFont', 'double-struck']]) {
        commands.add(name, new Macro(name, commands.lookup('cal').func, [variant]));
      }
    }
    const delimiters = MapHandler.getMap('delimiter');
    delimiters.add('\\\\', delimiters.lookup('\\backslash'));
    // The font lacks a short \overparen and \underparen, and the head of \xtwoheadrightarrow.
    const {font} = MathJax.startup.output;
    font.getDelimiter(0x23DC).schar = [0x2322];
    font.getDelimiter(0x23DD).schar = [0x2323];
    Object.assign(font.getDelimiter(0x21A0), {stretch: [0, 0x2190, 0x21A0], HDW: font.getDelimiter(0x219E).HDW});
  };

  window.MathJax = {
    loader: {
      paths: {mathjax: 'mathjax', fonts: '@mathjax'},
      require: path => mathJaxParts[path](),
      load: ['input/tex-base', 'output/svg', 'a11y/assistive-mml', ...extensions.map(name => `[tex]/${name}`)],
    },
    startup: {output: 'svg', ready},
    output: {font: 'mathjax-tex'},
    svg: {blacker: 0}, // PDF viewers draw an outline a whole pixel wide, which looks bold.
    tex: {packages: {'[+]': extensions}, macros, inlineMath: [['$', '$'], ['\\(', '\\)']], processEscapes: true, tags: 'ams'},
    options: {ignoreHtmlClass: 'mathjax_ignore'},
  };
  mathJaxParts['mathjax/startup.js']();
}
