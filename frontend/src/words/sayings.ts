// Each Go package keeps the Japanese for its own texts.
const catalogues = import.meta.glob<Record<string, string>>("../../../{app,helpers}/**/ja.json", {
  eager: true,
  import: "default",
});

export const japanese = new Map(Object.values(catalogues).flatMap((each) => Object.entries(each)));
