export function Progress({ label, value, of }: { label: string; value: number; of: number }) {
  return (
    <span className="progress" role="progressbar" aria-label={label} aria-valuenow={value} aria-valuemax={of}>
      <span style={{ width: `${of > 0 ? (100 * value) / of : 0}%` }} />
    </span>
  );
}
