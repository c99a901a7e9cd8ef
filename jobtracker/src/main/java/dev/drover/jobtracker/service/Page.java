package dev.drover.jobtracker.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One page of a list that begins with items from the core and goes on in the history. */
final class Page<T> {
  private final List<T> head;
  private final int restOffset;
  private final int restLimit;
  private int overlap;

  Page(List<T> fromCore, int offset, int limit) {
    int size = TrackerView.pageSize(limit);
    head = fromCore.stream().skip(Math.max(0, offset)).limit(size).toList();
    restOffset = Math.max(0, Math.max(0, offset) - fromCore.size());
    restLimit = size - head.size();
  }

  List<T> head() {
    return head;
  }

  int restOffset() {
    return restOffset;
  }

  int restLimit() {
    return restLimit;
  }

  /** An item that ended between the two reads appears once, as ended. */
  List<T> join(List<T> rest, Function<T, Object> key) {
    Set<Object> ended = rest.stream().map(key).collect(Collectors.toSet());
    List<T> all = new ArrayList<>(head);
    all.removeIf(item -> ended.contains(key.apply(item)));
    overlap = head.size() - all.size();
    all.addAll(rest);
    return all;
  }

  /** How many such items {@link #join} found. */
  int overlap() {
    return overlap;
  }
}
