package dev.drover.tasktracker.storage;

import dev.drover.protocol.message.DiskHealth;
import dev.drover.protocol.message.WorkerHealth;
import dev.drover.tasktracker.concurrent.Threads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** A worker's scratch disks: which are usable, whose turn it is, and deleting. Thread-safe. */
public final class Scratch implements AutoCloseable {
  private final List<Disk> disks;
  private final AtomicInteger turn = new AtomicInteger();
  private final AtomicLong names = new AtomicLong();
  private final ExecutorService janitor =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Threads.named("janitor"),
          new ThreadPoolExecutor.DiscardPolicy());
  private volatile WorkerHealth health = WorkerHealth.getDefaultInstance();

  /** Takes over the roots, and deletes in the background what earlier runs left in them. */
  public Scratch(List<Path> roots, String runName, long reserveMb) {
    roots.forEach(root -> Folders.list(root).forEach(this::deleteLater));
    disks = roots.stream().map(root -> new Disk(root, runName, reserveMb)).toList();
    check();
  }

  /** Writes to every disk, so it may block. */
  public synchronized WorkerHealth check() {
    List<DiskHealth> checked = disks.stream().map(Disk::check).toList();
    WorkerHealth.Builder found = WorkerHealth.newBuilder().addAllDisks(checked);
    if (disks.stream().noneMatch(Disk::isUsable)) {
      found.setProblem(
          checked.stream()
              .map(disk -> disk.getPath() + ": " + disk.getProblem())
              .collect(
                  Collectors.joining(
                      "; ",
                      "No scratch disk is usable. ",
                      ". Free some space, or set mapreduce.cluster.local.dir.")));
    }
    health = found.build();
    return health;
  }

  /** As the last check found it. */
  public WorkerHealth health() {
    return health;
  }

  /** The disks to use, starting with a different one each time. */
  public List<Disk> inTurn() {
    List<Disk> chosen = new ArrayList<>(usableOrAll());
    Collections.rotate(chosen, turn.getAndIncrement());
    return chosen;
  }

  /** A path that has never been used, and does not exist yet. */
  public Path newPath(Disk.Area area) {
    List<Disk> choice = usableOrAll();
    long name = names.incrementAndGet();
    return choice.get((int) (name % choice.size())).resolve(area, Long.toString(name));
  }

  public boolean isOnUsableDisk(Path path) {
    return disks.stream().anyMatch(disk -> disk.isUsable() && path.startsWith(disk.run()));
  }

  public void deleteLater(Path path) {
    janitor.execute(() -> Folders.delete(path));
  }

  @Override
  public synchronized void close() {
    janitor.shutdownNow();
    disks.forEach(disk -> Folders.delete(disk.root()));
  }

  private List<Disk> usableOrAll() {
    List<Disk> usable = disks.stream().filter(Disk::isUsable).toList();
    return usable.isEmpty() ? disks : usable;
  }
}
