package dev.drover.jobtracker.view;

import com.google.common.collect.Ordering;
import dev.drover.protocol.message.ListAttemptsResponse;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** One page of the wanted attempts, with the lowest rank first and equals in order of their ids. */
public record AttemptSelection(
    Predicate<Figures> wanted, ToLongFunction<Figures> rank, int offset, int limit) {

  public ListAttemptsResponse from(List<Figures> attempts) {
    List<Figures> all = attempts.stream().filter(wanted).toList();
    List<Figures> first =
        Ordering.from(Comparator.comparingLong(rank).thenComparingLong(Figures::key))
            .leastOf(all, (int) Math.min(all.size(), (long) offset + limit));
    return ListAttemptsResponse.newBuilder()
        .setTotal(all.size())
        .addAllAttempts(first.stream().skip(offset).map(Figures::detail).toList())
        .build();
  }
}
