package dev.drover.jobtracker.web.query;

import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.LogStream;

/** Which part of which log a page or an API call asks for. By default it is the end. */
public final class LogQuery {
  public static final int CHUNK_BYTES = 64 << 10;

  /** The values of the parameter "stream". */
  public enum Stream {
    SYSLOG,
    STDOUT,
    STDERR
  }

  private LogQuery() {}

  public static LogRequest from(Request request, AttemptId attempt) {
    Stream stream = request.choice("stream", Stream.class).orElse(Stream.SYSLOG);
    return LogRequest.newBuilder()
        .setAttempt(attempt)
        .setStream(LogStream.valueOf(stream.name()))
        .setOffset(request.number("offset", -CHUNK_BYTES, Integer.MIN_VALUE, Long.MAX_VALUE))
        .setMaxBytes(CHUNK_BYTES)
        .build();
  }
}
