package dev.drover.tasktracker.localization;

import dev.drover.protocol.message.Download;
import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.ToChild;
import dev.drover.tasktracker.pool.Child;
import dev.drover.tasktracker.pool.ChildPool;
import dev.drover.tasktracker.pool.ChildRequest;
import dev.drover.tasktracker.pool.ChildUser;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;

/** Has children fetch files from Hadoop's file systems, whose clients the daemon does not load. */
public final class ChildDownloads implements Localizer.RemoteFiles {
  private final ChildPool pool;
  private final Executor loop;

  public ChildDownloads(ChildPool pool, Executor loop) {
    this.pool = pool;
    this.loop = loop;
  }

  @Override
  public void fetch(Download download) throws IOException, InterruptedException {
    Errand errand = new Errand(download);
    loop.execute(() -> pool.acquire(ChildRequest.forDownload(download.getJob()), errand));
    String error;
    try {
      error = errand.error.take();
    } catch (InterruptedException e) {
      loop.execute(
          () -> {
            pool.cancel(errand);
            pool.discard(errand);
          });
      throw e;
    }
    if (!error.isEmpty()) {
      throw new IOException(error);
    }
  }

  private final class Errand implements ChildUser {
    final Download download;
    final BlockingQueue<String> error = new ArrayBlockingQueue<>(1);

    Errand(Download download) {
      this.download = download;
    }

    @Override
    public void assigned(Child child) {

      child.send(ToChild.newBuilder().setDownload(download).build());
    }

    @Override
    public void received(FromChild message) {
      if (message.hasDownloadResult()) {
        pool.release(this);
        error.add(message.getDownloadResult().getError());
      }
    }

    @Override
    public void exited(Child.Exit exit) {
      error.add("the child JVM that fetched it " + exit.description() + ". " + exit.outputTail());
    }
  }
}
