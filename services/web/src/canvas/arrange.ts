import { Graph, layout } from '@dagrejs/dagre';
import { CARD } from './cards';
import { groupBy, type Point } from './document';

export const GAP = { x: 44, y: 40, attached: 16, below: 72 };
/** The library recurses along a chain, and a longer one would overflow the stack. */
const MOST_FOR_LAYERS = 800;

type Boxes = ReadonlyMap<string, { readonly width: number; readonly height: number }>;
type Links = readonly { readonly from: string; readonly to: string }[];

/** The top left corner of each box, from left to right along the links. Those that leave one box keep their order. */
export function arrange(boxes: Boxes, links: Links): Map<string, Point> {
  return boxes.size > MOST_FOR_LAYERS ? inColumns(boxes, links) : inLayers(boxes, links);
}

function inLayers(boxes: Boxes, links: Links): Map<string, Point> {
  // Prefixed, because the library keeps nodes in a plain object. Each is centred on its header, so a chain is level.
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: GAP.x, nodesep: GAP.y, ranker: 'tight-tree' });
  for (const [id, { width, height }] of boxes) graph.setNode(`#${id}`, { width, height: 2 * height - CARD.header });
  for (const { from, to } of links) graph.setEdge(`#${from}`, `#${to}`, {});

  // Only boxes with one link coming in are held to an order, so that no two orders can contradict each other.
  const arriving = groupBy(links, ({ to }) => to);
  const families = groupBy(
    links.filter(({ to }) => arriving.get(to)?.length === 1),
    ({ from }) => from,
  );
  const constraints = [...families.values()].flatMap((siblings) =>
    siblings.slice(1).map(({ to }, at) => ({ left: `#${siblings[at]?.to ?? ''}`, right: `#${to}` })),
  );
  layout(graph, { constraints });

  return new Map(
    [...boxes].map(([id, { width }]) => {
      const { x, y } = graph.node(`#${id}`) as Point;
      return [id, { x: x - width / 2, y: y - CARD.header / 2 }];
    }),
  );
}

/** Each box goes one column after the first that links to it. */
function inColumns(boxes: Boxes, links: Links): Map<string, Point> {
  const [leaving, targets] = [groupBy(links, ({ from }) => from), new Set(links.map(({ to }) => to))];
  const depths = new Map([...boxes.keys()].filter((id) => !targets.has(id)).map((id) => [id, 0]));
  for (const [id, depth] of depths)
    for (const { to } of leaving.get(id) ?? []) if (!depths.has(to)) depths.set(to, depth + 1);

  const corners = new Map<string, Point>();
  let x = 0;
  for (const [, column] of [...groupBy([...boxes], ([id]) => depths.get(id) ?? 0)].sort(([a], [b]) => a - b)) {
    let y = 0;
    for (const [id, { height }] of column) {
      corners.set(id, { x, y });
      y += height + GAP.y;
    }
    x += Math.max(...column.map(([, { width }]) => width)) + GAP.x;
  }
  return corners;
}
