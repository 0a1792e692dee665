import { t } from "../words/t";

export const tooLarge = (name: string) => t("{name} is over the limit of 20 MB for an attachment.", { name });
export const unreadable = (name: string) => t("{name} could not be read. Is it a folder?", { name });

/** A file's first bytes, by default all, as a request carries them. */
export function base64(file: File, most = file.size): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size > 0 ? (String(reader.result).split(",").at(-1) ?? "") : "");
    reader.onerror = () => reject(new Error(unreadable(file.name)));
    reader.readAsDataURL(most < file.size ? file.slice(0, most) : file);
  });
}
