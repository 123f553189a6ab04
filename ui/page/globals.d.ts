// The globals that the libraries define, and short names for the types that most files mention.

declare const Chart: typeof import("chart.js").Chart;
declare const Diff: typeof import("diff");
declare const Prism: typeof import("prismjs");

type Column<Row> = import("./parts/table.js").Column<Row>;
type Content = import("./app/dom.js").Content;
type Mark = import("./charts/chart.js").Mark;
type Page = import("./app/route.js").Page;
type View = import("./app/route.js").View;
