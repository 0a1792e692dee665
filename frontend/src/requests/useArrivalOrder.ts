import { useState } from "react";

/** Sorts items by when each was first seen, so that a new card never takes the place of one being answered. */
export function useArrivalOrder<Item extends { key: string }>(items: Item[]): Item[] {
  const [seen, setSeen] = useState<string[]>([]);
  const fresh = items.map((item) => item.key).filter((key) => !seen.includes(key));
  const order = [...seen, ...fresh];
  if (fresh.length > 0) setSeen(order);
  return items.toSorted((a, b) => order.indexOf(a.key) - order.indexOf(b.key));
}
