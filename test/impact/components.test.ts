import { beforeAll, expect, test } from "vitest";
import { scanTypescript } from "../../src/impact/scanners/typescript/index.js";
import { scanProject, unionSource } from "./scan-project.js";

const importLine = `import type { Notice } from "./union.js";`;

/** Each row has a file name, its text, and its sites as `line:column-endLine form: members`. */
const components = [
  [
    "Script.vue",
    `<template><p>é 😀</p></template>
<script lang="ts">${importLine}</script>
<script setup lang="ts">
function show(notice: Notice) {
  switch (notice.method) { case "warning": return 1; }
}
</script>`,
    ["5:3-5 switch with no default: warning"],
  ],
  [
    "Props.vue",
    `<script setup lang="ts">${importLine}
withDefaults(defineProps<{ notice: Notice; level: "warning" | "progress" }>(), {});
</script>
<template>
  <p v-if="notice.method === 'warning' &amp;&amp; level">{{ notice.params.text }}</p>
  <!-- between branches -->
  <p v-else-if="notice.method === 'progress'" @click="count++; close()" />
  <p v-else>
    other
  </p>
  <List v-slot="{ row }" :class="{ loud: level === 'warning' || level === 'progress' }" v-on="{ close }">{{ row }}</List>
</template>`,
    ["5:3-10 if-chain: warning progress"],
  ],
  [
    "Refs.vue",
    `<script setup lang="ts">${importLine}
declare const notices: { value: Notice[] };
const isLoud = (name: string) => name === "progress";
</script>
<template>
  <p v-for="({ method }, index) in notices" :key="index" :hidden="method === 'warning'">{{ isLoud(method) }}</p>
</template>`,
    ["3:34-3 comparison: progress", "6:67-6 comparison: warning"],
  ],
  [
    "Options.vue",
    `<template><p v-if="notice.method === 'warning'" /><p v-else-if="notice.method === 'progress'" /></template>
<script>
export default { props: ["notice"], computed: { icon() { switch (this.notice.method) { case "progress": return 1; } } } };
</script>`,
    ["3:58-3 untyped switch with no default: progress", "1:11-1 untyped if-chain: warning progress"],
  ],
  [
    "Runes.svelte",
    `<script module lang="ts">${importLine}</script>
<script lang="ts">
  let { notices, next }: { notices: Notice[]; next: Promise<Notice> } = $props();
  const first = $derived(notices[0]!);
</script>
{#each notices as notice, index (index)}
  {@const name = notice.method}
  {#if name === "warning"}
    <p>{notice.params.text}</p>
  {:else if name === "progress"}
    <svelte:element this="p" />
  {/if}
{/each}
<p class:loud={first.method === "warning"} title="a {first.method === 'progress'}"></p>
{#await next then notice}{notice.method === "turn/started"}{/await}
{#snippet row(notice: Notice, count = 1)}{notice.method === "warning"}{/snippet}
<style lang="scss">$gap: 1px; // a comment
p { margin: $gap; }</style>`,
    [
      "8:3-12 if-chain: warning progress",
      "14:16-14 comparison: warning",
      "14:54-14 comparison: progress",
      "15:27-15 comparison: turn/started",
      "16:43-16 comparison: warning",
    ],
  ],
  [
    "Legacy.svelte",
    `<script lang="ts">${importLine}
  export let notice: Notice;
  export let latest: { subscribe(run: (value: Notice) => void): void };
  $: isLoud = notice.method === "progress";
  $: name = $latest.method;
</script>
{#if name === "warning"}!{/if}`,
    ["4:15-4 comparison: progress", "7:1-7 comparison: warning"],
  ],
  [
    "Legacy.svelte.ts",
    `${importLine}\nexport const isLoud = (notice: Notice) => notice.method === "warning";`,
    ["2:43-2 comparison: warning"],
  ],
  [
    "Plain.svelte",
    `<script>export let notice;</script>\n{#if notice.method === "warning"}a{:else if notice.method === "progress"}b{/if}`,
    ["2:1-2 untyped if-chain: warning progress"],
  ],
  [
    "RuntimeProps.vue",
    `<script setup lang="ts">${importLine}
type PropType<T> = (new () => T) | (() => T) | unknown[];
defineProps({ notice: { type: Object as PropType<Notice>, required: true } });
</script>
<template><p v-if="notice.method === 'warning'" /></template>`,
    ["5:11-5 comparison: warning"],
  ],
  ["Static.vue", "<template><p>warning</p></template>", []],
];

const unscannableComponents = [
  ["Pug.vue", `\n<template lang="pug">p(v-if="a")</template>`, 2, 'lang="pug"'],
  ["External.vue", `<template src="./view.html"></template>`, 1, 'src="./view.html"'],
  ["Coffee.vue", `<script lang="coffee">a = 1</script>`, 1, 'lang="coffee"'],
  ["Unclosed.vue", "<template>\n<p>\n</template>", 2, "missing end tag"],
  ["BadScript.vue", "<template><p /></template>\n<script>\nconst = 1;\n</script>", 3, "syntax error"],
  ["Unclosed.svelte", "<p></p>\n{#if a}", 2, "left open"],
];

let scan;
beforeAll(async () => {
  const files = Object.fromEntries([...components, ...unscannableComponents]);
  scan = await scanProject(scanTypescript, { "union.ts": unionSource, ...files });
}, 120_000);

test.each(components)("finds the sites of %s at their positions", (name, _text, expected) => {
  const formatSite = ({ line, column, endLine, form, named }) =>
    `${line}:${column}-${endLine} ${form}: ${named.join(" ")}`;
  expect(scan.findings.filter(({ file }) => file === name)).toEqual([]);
  expect(scan.sites.filter(({ file }) => file === name).map(formatSite)).toEqual(expected);
});

test.each(unscannableComponents)("reports that %s was not scanned", (name, _text, line, cause) => {
  expect(scan.findings.filter(({ file }) => file === name)).toMatchObject([
    { code: "unreadable-consumer", line, message: expect.stringContaining(cause) },
  ]);
});
