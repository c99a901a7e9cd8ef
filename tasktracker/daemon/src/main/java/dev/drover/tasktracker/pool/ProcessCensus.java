package dev.drover.tasktracker.pool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows, from Linux's /proc, which processes belong to which of this worker's children. A process
 * belongs to the child of its parent, or to the one that its environment names; the second finds
 * those whose parent has died, even those of an earlier run of the daemon. Each process is examined
 * once, so a round costs little more than listing /proc. Thread-safe.
 */
public final class ProcessCensus {
  /** In a child's environment, its folder. */
  static final String MARKER = "DROVER_CHILD";

  private static final Pattern MARK = Pattern.compile("(?:^|\0)" + MARKER + "=(/[^\0]*)");
  private static final Pattern PARENT = statusField("PPid");
  private static final Pattern RESIDENT = statusField("VmRSS");
  private static final Pattern MAPPED_FILES = statusField("RssFile");

  /** Resident memory, without mapped files, which the kernel can take back. */
  public record Usage(long jvmMb, long subprocessesMb) {}

  private record Member(Path child, ProcessHandle process, boolean isJvm) {}

  private final List<Path> roots;
  private final Map<Long, Optional<Member>> known = new HashMap<>();

  /** Covers the children whose folders lie under these roots. */
  public ProcessCensus(List<Path> roots) {
    this.roots = roots;
  }

  synchronized void enrol(Path child, ProcessHandle jvm) {
    known.put(jvm.pid(), Optional.of(new Member(child, jvm, true)));
  }

  public void killAll() {
    kill(member -> true);
  }

  void killTree(Path child) {
    kill(member -> member.child().equals(child));
  }

  void killSubprocesses(Path child) {
    kill(member -> !member.isJvm() && member.child().equals(child));
  }

  /** By the folder of each child. */
  public Map<Path, Usage> measure() {
    Map<Path, Usage> usage = new HashMap<>();
    for (Member member : members()) {
      String status = read(member.process().pid(), "status");
      long mb = (number(RESIDENT, status) - number(MAPPED_FILES, status)) >> 10;
      usage.merge(
          member.child(),
          member.isJvm() ? new Usage(mb, 0) : new Usage(0, mb),
          (a, b) -> new Usage(a.jvmMb() + b.jvmMb(), a.subprocessesMb() + b.subprocessesMb()));
    }
    return usage;
  }

  /** Goes round until nothing new turns up, since a victim may fork before it dies. */
  private void kill(Predicate<Member> chosen) {
    Set<Member> killed = new HashSet<>();
    for (int before = -1; before < killed.size(); ) {
      before = killed.size();
      for (Member member : members()) {
        if (chosen.test(member) && killed.add(member)) {
          member.process().destroyForcibly();
        }
      }
    }
  }

  private synchronized List<Member> members() {
    String[] names = new File("/proc").list();
    Set<Long> present = new HashSet<>();
    for (String name : names == null ? new String[0] : names) {
      if (Character.isDigit(name.charAt(0))) {
        present.add(Long.valueOf(name));
      }
    }
    known.keySet().retainAll(present);
    present.forEach(this::classify);
    return known.values().stream().flatMap(Optional::stream).toList();
  }

  private Optional<Member> classify(long pid) {
    Optional<Member> member = known.get(pid);
    if (member == null) {
      long parent = number(PARENT, read(pid, "status"));
      member =
          (parent > 0 ? classify(parent).map(Member::child) : Optional.<Path>empty())
              .or(() -> markedChild(pid))
              .flatMap(
                  child -> ProcessHandle.of(pid).map(found -> new Member(child, found, false)));
      known.put(pid, member);
    }
    return member;
  }

  private Optional<Path> markedChild(long pid) {
    Matcher mark = MARK.matcher(read(pid, "environ"));
    if (!mark.find()) {
      return Optional.empty();
    }
    String folder = new String(mark.group(1).getBytes(ISO_8859_1), UTF_8);
    return roots.stream().anyMatch(root -> folder.startsWith(root + "/"))
        ? Optional.of(Path.of(folder))
        : Optional.empty();
  }

  /** Empty for a process that has gone, or is another user's. */
  private static String read(long pid, String file) {
    try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  private static Pattern statusField(String name) {
    return Pattern.compile("\n" + name + ":\\s*(\\d+)");
  }

  private static long number(Pattern field, String status) {
    Matcher value = field.matcher(status);
    return value.find() ? Long.parseLong(value.group(1)) : 0;
  }
}
