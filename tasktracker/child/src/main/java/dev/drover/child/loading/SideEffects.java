package dev.drover.child.loading;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Deque;
import java.util.Enumeration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/**
 * What a job's classes call once {@link ClassRewriter} has been through them. For them the job's
 * loader is the system's, and the JVM exits when the task ends.
 */
public final class SideEffects {
  private static final long HOOK_TIMEOUT_MILLIS = 5000;

  /** Each gives a thread to run, or null if the task has withdrawn the hook. */
  private static final Queue<Supplier<@Nullable Thread>> HOOKS = new ConcurrentLinkedQueue<>();

  private static final Deque<File> FILES = new ConcurrentLinkedDeque<>();
  private static volatile @Nullable JobClassLoader current;
  private static volatile @Nullable String lastingChange;

  private SideEffects() {}

  static void follow(@Nullable JobClassLoader loader) {
    current = loader;
  }

  /** Does what the task left for the JVM's exit. Returns what cannot be undone, or null. */
  public static @Nullable String undo() throws InterruptedException {
    for (Supplier<@Nullable Thread> hook = HOOKS.poll(); hook != null; hook = HOOKS.poll()) {
      Thread thread = hook.get();
      if (thread != null) {
        thread.setContextClassLoader(current);
        thread.start();
        thread.join(HOOK_TIMEOUT_MILLIS);
      }
    }
    for (File file = FILES.pollLast(); file != null; file = FILES.pollLast()) {
      file.delete();
    }
    return lastingChange;
  }

  public static void noteLastingChange(String description) {
    lastingChange = description;
  }

  public static void startInitializer(String className) {
    loader().statics().noteImpureInitializer(className);
  }

  public static void startPureInitializer(String className) {
    loader().statics().notePureInitializer(className);
  }

  public static void endPureInitializer(String className) throws ClassNotFoundException {
    loader().statics().remember(Class.forName(className, false, loader()));
  }

  public static void deleteOnExit(File file) {
    FILES.add(file);
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    runtime.addShutdownHook(hook);
    HOOKS.add(() -> runtime.removeShutdownHook(hook) ? hook : null);
  }

  public static void addShutdownHook(ShutdownHookManager manager, Runnable hook, int priority) {
    addShutdownHook(manager, hook, priority, HOOK_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
  }

  public static void addShutdownHook(
      ShutdownHookManager manager, Runnable hook, int priority, long timeout, TimeUnit unit) {
    manager.addShutdownHook(hook, priority, timeout, unit);
    HOOKS.add(() -> manager.removeShutdownHook(hook) ? new Thread(hook) : null);
  }

  public static ClassLoader getSystemClassLoader() {
    return loader();
  }

  public static @Nullable URL getSystemResource(String name) {
    return loader().getResource(name);
  }

  public static @Nullable InputStream getSystemResourceAsStream(String name) {
    return loader().getResourceAsStream(name);
  }

  public static Enumeration<URL> getSystemResources(String name) throws IOException {
    return loader().getResources(name);
  }

  private static JobClassLoader loader() {
    return Objects.requireNonNull(current, "The task that loaded this class has ended.");
  }
}
