package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.query.LogQuery;
import dev.drover.protocol.UserException;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.naming.Units;
import java.util.List;

/**
 * A part of one of an attempt's logs.
 *
 * @param tail whether the part is the log's end, which the browser then follows
 * @param absence why there is no text
 */
record LogPanel(List<Link> streams, String text, boolean tail, String absence, Pager pager) {
  static LogPanel of(Visit visit, AttemptId attempt) {
    Request request = visit.request();
    LogRequest part = LogQuery.from(request, attempt);
    List<Link> streams =
        List.of(
            Link.choosing("Log", request, "stream", ""),
            Link.choosing("stdout", request, "stream", "stdout"),
            Link.choosing("stderr", request, "stream", "stderr"));
    LogChunk chunk;
    try {
      chunk = visit.view().readLog(part);
    } catch (UserException e) {
      return new LogPanel(
          streams, "", false, String.valueOf(e.getMessage()), new Pager("", "", ""));
    }
    return new LogPanel(
        streams,
        chunk.getData().toStringUtf8(),
        part.getOffset() < 0,
        chunk.getData().isEmpty() ? "Nothing has been written here." : "",
        pager(request, part, chunk));
  }

  private static Pager pager(Request request, LogRequest part, LogChunk chunk) {
    long start = chunk.getOffset();
    long end = start + chunk.getData().size();
    if (start == 0 && end >= chunk.getTotalSize()) {
      return new Pager("", "", "");
    }
    // Of a worker that is gone, only the end of the log is kept.
    boolean earlierKept =
        start > 0
            && (part.getOffset() < 0
                ? chunk.getData().size() >= Math.min(-part.getOffset(), LogQuery.CHUNK_BYTES)
                : start <= part.getOffset());
    boolean nextIsTail = end + LogQuery.CHUNK_BYTES >= chunk.getTotalSize();
    return new Pager(
        "%s to %s of %s"
            .formatted(Units.bytes(start), Units.bytes(end), Units.bytes(chunk.getTotalSize())),
        earlierKept ? link(request, Long.toString(Math.max(0, start - LogQuery.CHUNK_BYTES))) : "",
        end < chunk.getTotalSize() ? link(request, nextIsTail ? "" : Long.toString(end)) : "");
  }

  private static String link(Request request, String offset) {
    return request.with("offset", offset).link() + "#logs";
  }
}
