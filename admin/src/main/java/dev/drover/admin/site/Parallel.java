package dev.drover.admin.site;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Work that mostly waits for other machines, done for many of them at once. */
public final class Parallel implements AutoCloseable {
  private static final int AT_ONCE = 64;

  private final ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);

  public <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, threads);
  }

  /** Waits for the work's result, or throws what the work threw. */
  public static <T> T result(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
