package dev.drover.child.shuffle;

import dev.drover.child.merge.DamagedRunException;
import dev.drover.child.record.ScratchException;
import dev.drover.protocol.message.FetchRequest;
import dev.drover.protocol.message.MapOutputId;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.SegmentHeader;
import dev.drover.protocol.security.Tls;
import dev.drover.protocol.shuffle.Segment;
import java.io.IOException;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Copies one partition of map outputs from other workers. Thread-safe. */
final class RemoteFetcher {
  private static final int MAX_OUTPUTS_PER_REQUEST = 1024;

  private record Trust(String authorityPem, SSLContext context) {}

  /** Kept between tasks, so that their connections resume TLS sessions. */
  private static @Nullable Trust trust;

  private final RunTask order;
  private final RunStore store;
  private final Runnable progress;

  RemoteFetcher(RunTask order, RunStore store, Runnable progress) {
    this.order = order;
    this.store = store;
    this.progress = progress;
  }

  /** Gives each fetch, all from one worker, its run or a failure, or leaves it for another try. */
  void fetch(List<Fetch> fetches) throws ScratchException {
    MapOutputLocation worker = fetches.get(0).location();
    int done = 0;
    try (ShuffleConnection connection =
        new ShuffleConnection(
            worker.getHost(), worker.getPort(), tls(order.getJob().getAuthorityPem()))) {
      for (; done < fetches.size(); done++) {
        if (done % MAX_OUTPUTS_PER_REQUEST == 0) {
          int end = Math.min(fetches.size(), done + MAX_OUTPUTS_PER_REQUEST);
          connection.send(request(fetches.subList(done, end)));
        }
        receive(connection, fetches.get(done));
        progress.run();
      }
    } catch (ScratchException e) {
      throw e;
    } catch (DamagedRunException e) {
      fetches.get(done).fail(String.valueOf(e.getMessage()), true);
    } catch (IOException e) {
      for (Fetch fetch : fetches.subList(done, fetches.size())) {
        fetch.fail(e.toString(), false);
      }
    }
  }

  private FetchRequest request(List<Fetch> fetches) {
    FetchRequest.Builder request =
        FetchRequest.newBuilder()
            .setJobId(order.getId().getJobId())
            .setShuffleSecret(order.getJob().getJob().getShuffleSecret())
            .setPartition(order.getId().getTask());
    for (Fetch fetch : fetches) {
      request.addOutputs(
          MapOutputId.newBuilder()
              .setMap(fetch.location().getMap())
              .setAttempt(fetch.location().getAttempt()));
    }
    return request.build();
  }

  private void receive(ShuffleConnection connection, Fetch fetch) throws IOException {
    SegmentHeader header = connection.readHeader();
    switch (header.getOutcome()) {
      case FOUND -> {
        Segment segment =
            new Segment(
                0,
                header.getStoredLength(),
                header.getRawLength(),
                header.getRecords(),
                header.getDigest());
        fetch.run = store.store(segment, connection.content());
      }
      case OUTPUT_LOST -> fetch.fail(header.getError(), true);
      default -> throw new IOException("the worker refused: " + header.getError());
    }
  }

  private static synchronized @Nullable SSLContext tls(String authorityPem) {
    if (authorityPem.isEmpty()) {
      return null;
    }
    if (trust == null || !trust.authorityPem.equals(authorityPem)) {
      trust = new Trust(authorityPem, Tls.clientContext(authorityPem));
    }
    return trust.context;
  }
}
