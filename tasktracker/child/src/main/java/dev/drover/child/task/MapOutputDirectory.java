package dev.drover.child.task;

import dev.drover.protocol.message.MapOutputSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Carries news of map outputs from the thread that listens to the daemon to a reducer's fetch. */
public final class MapOutputDirectory {
  private final BlockingQueue<MapOutputSource> news = new LinkedBlockingQueue<>();

  public void update(List<MapOutputSource> sources) {
    news.addAll(sources);
  }

  /** Takes what has arrived, in order, waiting up to the given time if nothing has. */
  public List<MapOutputSource> take(long waitMillis) throws InterruptedException {
    List<MapOutputSource> taken = new ArrayList<>();
    MapOutputSource first = news.poll(waitMillis, TimeUnit.MILLISECONDS);
    if (first != null) {
      taken.add(first);
      news.drainTo(taken);
    }
    return taken;
  }
}
