/** An iCalendar text. Each event is its lines, parted by spaces. */
export function calendarText(...events) {
  const lines = events.flatMap((event, at) => [
    "BEGIN:VEVENT",
    ...(event.includes("UID:") ? [] : [`UID:event-${at}`]),
    "SUMMARY:Oncologist",
    ...event.split(/\s+/),
    "END:VEVENT",
  ]);
  return ["BEGIN:VCALENDAR", "VERSION:2.0", ...lines, "END:VCALENDAR", ""].join("\r\n");
}
