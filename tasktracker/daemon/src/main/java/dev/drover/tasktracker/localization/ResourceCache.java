package dev.drover.tasktracker.localization;

import dev.drover.tasktracker.storage.Disk;
import dev.drover.tasktracker.storage.Folders;
import dev.drover.tasktracker.storage.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Jobs' files, fetched once for each content and kept while they fit. Past the size cap the least
 * recently used go, but never one that a job holds. Thread-safe.
 */
public final class ResourceCache {
  /**
   * A resource on disk.
   *
   * @param extendsHadoop whether it adds classes to one of Hadoop's own packages
   */
  record Content(Path path, boolean extendsHadoop) {}

  interface Loader {
    /** Fills an empty folder. */
    Content load(Path folder) throws IOException, InterruptedException;
  }

  /** Keeps its content in the cache until released. */
  final class Lease {
    private final Entry entry;
    private final Content content;

    private Lease(Entry entry, Content content) {
      this.entry = entry;
      this.content = content;
    }

    Content content() {
      return content;
    }

    void release() {
      unpin(entry);
    }
  }

  private record Stored(Path folder, long size, Content content) {}

  private static final class Entry {
    final Object key;
    final ReentrantLock loading = new ReentrantLock();
    volatile @Nullable Stored stored;
    int holders;

    Entry(Object key) {
      this.key = key;
    }
  }

  /** What an entry costs beyond its bytes, so that the cap bounds the number of entries too. */
  private static final long ENTRY_OVERHEAD_BYTES = 64 << 10;

  private final Scratch scratch;
  private final long capacity;
  private final Map<Object, Entry> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
  private long size;

  public ResourceCache(Scratch scratch, long capacity) {
    this.scratch = scratch;
    this.capacity = capacity;
  }

  public synchronized long size() {
    return size;
  }

  long capacity() {
    return capacity;
  }

  /** Runs the loader unless the content is there; waits if another thread is loading it. */
  Lease acquire(Object key, Loader loader) throws IOException, InterruptedException {
    Entry entry = pin(key);
    try {
      entry.loading.lockInterruptibly();
      try {
        Stored stored = entry.stored;
        if (stored == null || !Files.exists(stored.content().path())) {
          stored = load(loader);
          store(entry, stored);
        }
        return new Lease(entry, stored.content());
      } finally {
        entry.loading.unlock();
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      unpin(entry);
      throw e;
    }
  }

  private Stored load(Loader loader) throws IOException, InterruptedException {
    Path folder = scratch.newPath(Disk.Area.CACHE);
    try {
      Content content = loader.load(Files.createDirectory(folder));
      return new Stored(folder, Folders.size(folder) + ENTRY_OVERHEAD_BYTES, content);
    } catch (IOException | InterruptedException | RuntimeException e) {
      scratch.deleteLater(folder);
      throw e;
    }
  }

  private synchronized Entry pin(Object key) {
    Entry entry = leastRecentFirst.computeIfAbsent(key, Entry::new);
    entry.holders++;
    return entry;
  }

  private synchronized void unpin(Entry entry) {
    if (--entry.holders == 0 && entry.stored == null) {
      leastRecentFirst.remove(entry.key);
    }
    shrink();
  }

  private synchronized void store(Entry entry, Stored stored) {
    discard(entry);
    entry.stored = stored;
    size += stored.size();
    shrink();
  }

  private void shrink() {
    for (Iterator<Entry> entries = leastRecentFirst.values().iterator();
        size > capacity && entries.hasNext(); ) {
      Entry entry = entries.next();
      if (entry.holders == 0) {
        entries.remove();
        discard(entry);
      }
    }
  }

  private void discard(Entry entry) {
    Stored stored = entry.stored;
    if (stored != null) {
      size -= stored.size();
      scratch.deleteLater(stored.folder());
    }
  }
}
