// The globals that the libraries define.

declare const Chart: typeof import("chart.js").Chart;
declare const Diff: typeof import("diff");
declare const Prism: typeof import("prismjs");
