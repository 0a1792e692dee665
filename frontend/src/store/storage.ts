// Storage can be full or switched off, and nothing kept here is worth an error.

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(`fanout.${key}`);
  } catch {
    return null;
  }
}

/** All the values whose keys start alike, by the rest of the key. */
export function recallAll(start: string): Record<string, string> {
  const prefix = `fanout.${start}`;
  try {
    const kept = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(kept.map(([key, value]) => [key.slice(prefix.length), value]));
  } catch {
    return {};
  }
}

/** Keeps a value across restarts. An empty one is forgotten. */
export function remember(key: string, value: string) {
  try {
    if (value) localStorage.setItem(`fanout.${key}`, value);
    else localStorage.removeItem(`fanout.${key}`);
  } catch {
    return;
  }
}
