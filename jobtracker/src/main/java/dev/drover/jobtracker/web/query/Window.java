package dev.drover.jobtracker.web.query;

import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.ListJobsRequest;
import java.util.List;

/** The part of a long list that a request asks for. */
public record Window(int offset, int limit) {
  private static final int DEFAULT_LIMIT = 50;
  private static final int MAX_LIMIT = 1000;
  private static final int MAX_OFFSET = 1_000_000_000;

  public static Window from(Request request) {
    return new Window(
        request.count("offset", 0, 0, MAX_OFFSET),
        request.count("limit", DEFAULT_LIMIT, 1, MAX_LIMIT));
  }

  public <T> List<T> of(List<T> all) {
    return all.subList(Math.min(offset, all.size()), Math.min(offset + limit, all.size()));
  }

  public ListJobsRequest jobs(String search) {
    return ListJobsRequest.newBuilder()
        .setIncludeFinished(true)
        .setSearch(search)
        .setOffset(offset)
        .setLimit(limit)
        .build();
  }
}
