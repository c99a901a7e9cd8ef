package dev.drover.protocol.security;

import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.Installation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The credentials that a JobTracker accepts, kept as hashes in one file that commands edit while it
 * runs. Thread-safe. A check costs a hash and a look-up, as the file is read again only when the
 * last reading is older than {@link #FRESH_FOR}.
 */
public final class CredentialRegistry {
  private static final Duration FRESH_FOR = Duration.ofMillis(100);

  /** File locks belong to the whole process, so its threads must take turns first. */
  private static final Object EDITING = new Object();

  private record Reading(long startNanos, Map<String, Caller> callersByHash) {
    boolean isStale() {
      return System.nanoTime() - startNanos >= FRESH_FOR.toNanos();
    }
  }

  private final Path folder;
  private final Path file;
  private volatile Reading reading;

  public CredentialRegistry(Installation installation) {
    folder = installation.credentials();
    file = folder.resolve("issued");
    reading = read();
  }

  public Optional<Caller> authenticate(String token) {
    return holderOf(token).get();
  }

  /** For a token that is checked again and again: each check costs only the look-up. */
  public Supplier<Optional<Caller>> holderOf(String token) {
    String hash = Secrets.hash(token);
    return () -> Optional.ofNullable(current().get(hash));
  }

  /** One entry for each valid credential, oldest first. */
  public List<Caller> list() {
    return new ArrayList<>(current().values());
  }

  /** Returns a new token. The holder's earlier ones stay valid. */
  public String issue(Caller holder) {
    String token = Secrets.newToken();
    edit(callers -> callers.put(Secrets.hash(token), holder));
    return token;
  }

  /** Withdraws all credentials with this name. */
  public void revoke(String name) {
    edit(callers -> callers.values().removeIf(caller -> caller.name().equals(name)));
  }

  /** Withdraws this token, and none of its holder's others. */
  public void revokeToken(String token) {
    edit(callers -> callers.remove(Secrets.hash(token)));
  }

  /** Withdraws every token of this one's holder but this one. */
  public void revokeOthers(String token) {
    String hash = Secrets.hash(token);
    edit(
        callers -> {
          Caller holder = callers.get(hash);
          callers.entrySet().removeIf(e -> e.getValue().equals(holder) && !e.getKey().equals(hash));
        });
  }

  /** Returns once every other process, too, goes by the edits made so far. */
  public void awaitEffect() {
    long end = System.nanoTime() + FRESH_FOR.toNanos();
    for (long now = System.nanoTime(); now - end < 0; now = System.nanoTime()) {
      LockSupport.parkNanos(end - now);
    }
  }

  private Map<String, Caller> current() {
    Reading last = reading;
    return (last.isStale() ? refresh() : last).callersByHash();
  }

  private synchronized Reading refresh() {
    if (reading.isStale()) {
      reading = read();
    }
    return reading;
  }

  private synchronized void edit(Consumer<Map<String, Caller>> change) {
    Path lockFile = PrivateFiles.createFolder(folder).resolve("issued.lock");
    synchronized (EDITING) {
      try (FileChannel lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        Reading changed = read();
        change.accept(changed.callersByHash());
        StringBuilder text = new StringBuilder();
        changed
            .callersByHash()
            .forEach(
                (hash, caller) ->
                    text.append(hash + " " + caller.role() + " " + caller.name() + "\n"));
        PrivateFiles.write(file, text.toString());
        reading = changed;
      } catch (IOException e) {
        throw new UserException(
            "Cannot lock " + lockFile + " (" + e + "). Run this as the JobTracker's account.", e);
      }
    }
  }

  private Reading read() {
    long start = System.nanoTime();
    Map<String, Caller> callers = new LinkedHashMap<>();
    String text = Files.exists(file) ? PrivateFiles.read(file) : "";
    for (String line : text.split("\n", -1)) {
      if (line.isBlank()) {
        continue;
      }
      String[] fields = line.strip().split(" ", 3);
      try {
        callers.put(fields[0], new Caller(fields[2], Role.valueOf(fields[1])));
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new UserException(
            file + " is damaged. Restore it, or remove it and issue all credentials again.", e);
      }
    }
    return new Reading(start, callers);
  }
}
