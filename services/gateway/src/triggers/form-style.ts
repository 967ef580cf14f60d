export const FORM_STYLE = `
:root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif;
--page:#f4f6f5;--card:#fff;--text:#17201c;--soft:#55625c;--line:#84918b;--accent:#136c47;--fault:#b3261e}
@media(prefers-color-scheme:dark){:root{
--page:#101413;--card:#1a201e;--text:#e7ece9;--soft:#a5b2ac;--line:#6b7872;--accent:#6fd6a4;--fault:#ff9d94}}
*{box-sizing:border-box}
body{margin:0;padding:clamp(.75rem,5vw,3rem) .75rem;background:var(--page);color:var(--text)}
main{max-width:36rem;margin:auto;padding:clamp(1rem,5vw,2.25rem);border-radius:.75rem;background:var(--card);overflow-wrap:anywhere}
h1{margin:0 0 .5rem;font-size:1.6rem;line-height:1.25}
p{margin:0;white-space:pre-wrap}
a{color:var(--accent)}
.field,.again{margin-top:1.25rem}
label{font-weight:600}
.hint,label span{color:var(--soft);font-size:.9rem;font-weight:400}
.fault{color:var(--fault);font-size:.9rem;font-weight:600}
.summary{margin-top:1.25rem;padding:.6rem .9rem;border-left:4px solid;font-size:1rem}
input,select,textarea,button{font:inherit;color:inherit}
input,select,textarea{display:block;width:100%;margin:.25rem 0;padding:.5rem .65rem;border:1px solid var(--line);border-radius:.4rem;background:var(--card)}
[type=checkbox]{display:inline;width:1.15rem;height:1.15rem;margin:0 .5rem 0 0;vertical-align:-.2rem;accent-color:var(--accent)}
[aria-invalid]{border:2px solid var(--fault)}
:focus-visible{outline:2px solid var(--accent);outline-offset:2px}
button{margin-top:1.75rem;padding:.6rem 1.5rem;border:0;border-radius:.4rem;background:var(--accent);color:var(--card);font-weight:600;cursor:pointer}
`;
