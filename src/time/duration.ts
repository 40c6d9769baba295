const TIME = /^(?:(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?|:))? ?(?:(\d+) ?(?:m|mins?|minutes?)?)?$/;

/** Minutes from `45`, `45m`, `2h`, `1.5 hours`, `1h30` or `1:30`. */
export function readMinutes(typed: string): number | undefined {
  const [, hours, minutes] = TIME.exec(typed.trim().toLowerCase()) ?? [];
  if (hours === undefined && minutes === undefined) return undefined;
  const total = Math.round(Number(hours?.replace(",", ".") ?? 0) * 60) + Number(minutes ?? 0);
  return Number.isSafeInteger(total) ? total : undefined;
}

/** `45m`, `2h`, `1h30` */
export function duration(minutes: number): string {
  const whole = Math.round(minutes);
  if (whole < 60) return `${whole}m`;
  const rest = whole % 60;
  return `${Math.floor(whole / 60)}h${rest ? String(rest).padStart(2, "0") : ""}`;
}
