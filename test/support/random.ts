/** Seeded choices, for values that are built step by step. */
export function createRandom(seed: number) {
  let state = seed;
  const roll = (sides: number) => (state = (state * 48_271) % 2_147_483_647) % sides;
  const pick = <T>(list: readonly T[]): T => list[roll(list.length)];
  const shuffle = <T>(list: readonly T[]): T[] => {
    const left = [...list];
    return list.map(() => left.splice(roll(left.length), 1)[0]);
  };
  return { roll, pick, shuffle, some: <T>(list: readonly T[], least = 1) => shuffle(list).slice(0, least + roll(3)) };
}
