package dev.drover.jobtracker.view;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.ListAttemptsResponse;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** One page of the wanted attempts, with the lowest rank first and equals in order of their ids. */
public record AttemptSelection(
    Predicate<AttemptDetail> wanted, ToLongFunction<AttemptDetail> rank, int offset, int limit) {

  public ListAttemptsResponse from(List<AttemptDetail> attempts) {
    List<AttemptDetail> all =
        attempts.stream()
            .filter(wanted)
            .sorted(Comparator.comparingLong(rank).thenComparing(Attempts.BY_ID))
            .toList();
    return ListAttemptsResponse.newBuilder()
        .setTotal(all.size())
        .addAllAttempts(all.stream().skip(offset).limit(limit).toList())
        .build();
  }
}
