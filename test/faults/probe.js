// Loaded into each replica. It answers the parent's messages, and ends with the parent.
process.on("message", () => {
  globalThis.gc()
  const { heapUsed, rss } = process.memoryUsage()
  const sockets = process.report.getReport().libuv.filter(({ type }) => type === "tcp").length
  process.send({ heapMb: heapUsed / 2 ** 20, rssMb: rss / 2 ** 20, sockets })
})
process.on("disconnect", () => process.exit(1))
process.channel.unref()
process.report.excludeNetwork = true
