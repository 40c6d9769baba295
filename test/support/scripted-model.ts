/** A model that gives these replies in turn, and records what it was asked. */
export function scriptedModel(...replies) {
  const requests = [];
  return {
    name: "scripted",
    requests,
    async generate(request) {
      requests.push(JSON.parse(JSON.stringify(request)));
      const reply = replies.shift();
      if (reply === undefined) throw new Error("The script has no more replies.");
      if (reply instanceof Error) throw reply;
      const text = typeof reply === "string" ? reply : JSON.stringify(reply);
      return { text, model: "scripted", usage: { inputTokens: 1, outputTokens: 1 } };
    },
  };
}
