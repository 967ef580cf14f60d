import { catalog } from '@greenroom/nodes';
import { parseFeed } from './parse-feed.js';

const rss = (items, prolog = '') =>
  `${prolog}<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/">
   <channel><title>Example blog</title>${items.map((item) => `<item>${item}</item>`).join('')}</channel></rss>`;
const { exampleOutput } = catalog.get('feed');

test('RSS and Atom give the same item, which is the example', () => {
  const fromRss = rss([
    `<guid>https://example.com/posts/7</guid><title>Version 2 is out</title><link>https://example.com/posts/7</link>
     <description>What is new</description><content:encoded><![CDATA[<p>What is new, in full</p>]]></content:encoded>
     <dc:creator>Ada</dc:creator><pubDate>Mon, 02 Mar 2026 09:00:00 +0100</pubDate><category>releases</category>`,
  ]);
  const fromAtom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Example blog</title><author><name>Ada</name></author>
    <entry><id>https://example.com/posts/7</id><title>Version 2 is out</title><link rel="edit" href="/edit"/>
    <link href="https://example.com/posts/7"/><summary>What is new</summary><category term="releases"/>
    <content type="html">&lt;p&gt;What is new, in full&lt;/p&gt;</content><updated>2026-03-02T08:00:00Z</updated></entry></feed>`;
  expect([...parseFeed(fromRss), ...parseFeed(fromAtom)]).toEqual([exampleOutput, exampleOutput]);
});

test('items come oldest first: by date if all have one, and otherwise from the bottom', () => {
  const dated = (id, day) => `<guid>${id}</guid><pubDate>${day} Mar 2026 09:00 GMT</pubDate>`;
  const idsOf = (items) => parseFeed(rss(items)).map(({ id }) => id);
  expect(idsOf([dated('b', 2), dated('a', 1), dated('c', 3)])).toEqual(['a', 'b', 'c']);
  expect(idsOf([dated('007', 2), dated('b', 'soon, in no')])).toEqual(['b', '007']);
});

test('items with no id are told apart though they share a link, and an edit of the text is no new item', () => {
  const items = [
    ['Down', 'x'],
    ['Up', 'x'],
    ['Up', 'y'],
  ].map(([title, text]) => `<link>https://example.com</link><title>${title}</title><description>${text}</description>`);
  expect(new Set(parseFeed(rss(items)).map(({ id }) => id)).size).toBe(2);
});

test('an entity that the document declares stays as it is written', () => {
  const prolog = '<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>';
  expect(parseFeed(rss(['<title>&b; &amp; &#233;</title>'], prolog))[0].title).toBe('&b; & é');
});

test('an empty feed has no items, and a web page is not a feed', () => {
  expect(parseFeed(rss([]))).toEqual([]);
  expect(() => parseFeed('<html><body>Sign in</body></html>')).toThrow('Unrecognized feed format');
});

test('a feed that is nested too deep is refused by name', () => {
  const feedOf = (depth) =>
    `<rss><channel><title>a</title>${'<i>'.repeat(depth)}${'</i>'.repeat(depth)}</channel></rss>`;
  expect(parseFeed(feedOf(90))).toEqual([]);
  expect(() => parseFeed(feedOf(110))).toThrow('it is nested deeper than the limit of 100 elements');
});
