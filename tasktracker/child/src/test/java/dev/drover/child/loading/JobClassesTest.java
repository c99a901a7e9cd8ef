package dev.drover.child.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each case is the body of a class whose {@code task} method a task calls. */
class JobClassesTest {
  private static final String RUN = " public static void task() throws Exception ";

  static final List<String> KEPT =
      List.of(
          "static final int LIMIT = 3;" + RUN + "{}",
          "static final IntWritable ONE = new IntWritable(1);" + RUN + "{ ONE.get(); }",
          "static Text tab = new Text(\"\\t\");" + RUN + "{ tab.toString(); }",
          "static int unused; static String name;" + RUN + "{}",
          "static int depth;" + RUN + "{ depth++; depth--; }",
          "static final byte[] KEY = \"k\".getBytes(java.nio.charset.StandardCharsets.UTF_8);"
              + RUN
              + "{}",
          "static final Object LOG = org.slf4j.LoggerFactory.getLogger(Text.class.getName());"
              + RUN
              + "{}",
          "static final java.util.regex.Pattern P = java.util.regex.Pattern.compile(\",\");"
              + RUN
              + "{ P.split(\"a,b\"); }",
          "enum E { A(1), B(2); final int n; E(int n) { this.n = n; } }"
              + RUN
              + "{ switch (E.A) { case A: assert E.B.n == 2; } }",
          "static final Map<String, String> EMPTY = new HashMap<>();"
              + RUN
              + "{ EMPTY.get(\"a\"); }",
          "static final String[][] NAMES = {{\"a\"}, null};" + RUN + "{ NAMES[0][0].length(); }",
          "static class K extends Text { static { WritableComparator.define(K.class, new C()); } }"
              + " static class C extends WritableComparator { C() { super(K.class); } }"
              + RUN
              + "{ WritableComparator.get(K.class); }",
          "static class Never { static long at = System.nanoTime(); }"
              + RUN
              + "{ Never.class.getName(); }");

  static final List<String> DROPPED =
      List.of(
          "static int calls;" + RUN + "{ calls++; }",
          "static int calls = 5;" + RUN + "{ calls++; }",
          "static double zero;" + RUN + "{ zero = -0.0; }",
          "static final IntWritable ONE = new IntWritable(1);" + RUN + "{ ONE.set(2); }",
          "static final Text WORD = new Text(\"ab\");" + RUN + "{ WORD.getBytes()[0] = 'c'; }",
          "static final int[][] TABLE = {{1}};" + RUN + "{ TABLE[0][0]++; }",
          "static final List<String> SEEN = new ArrayList<>();" + RUN + "{ SEEN.add(\"a\"); }",
          "static final Set<String> SEEN = new HashSet<>();"
              + RUN
              + "{ SEEN.add(\"a\"); SEEN.clear(); }",
          "enum Single { IT; int calls; }" + RUN + "{ Single.IT.calls++; }",
          "interface Shared { int[] CALLS = {0}; }" + RUN + "{ Shared.CALLS[0]++; }",
          "static final long START = System.nanoTime();" + RUN + "{}",
          "static final Integer SIZE = Integer.getInteger(\"size\");" + RUN + "{}",
          "static final String UP = \"i\".toUpperCase();" + RUN + "{}",
          "static { System.out.flush(); }" + RUN + "{}",
          "static class A { A() { System.gc(); } } static final A IT = new A();" + RUN + "{}",
          "static class A { static int n; } static class B { static final int N = A.n; }"
              + RUN
              + "{ A.n = 1; int n = B.N; A.n = 0; }",
          "static class A { static int n = Integer.parseInt(\"x\"); }"
              + RUN
              + "{ try { A.n++; } catch (Error e) {} }",
          "static class K extends Text {}"
              + RUN
              + "{ WritableComparator.define(K.class, new Text.Comparator()); }",
          "static int calls;"
              + RUN
              + "{ java.lang.invoke.MethodHandles.lookup().lookupClass().getDeclaredField(\"calls\").set(null,"
              + " 1); }");

  private static final String SYSTEM_LOADER =
      RUN
          + "{ ClassLoader.getSystemClassLoader().loadClass(new Object() {}.getClass().getName());"
          + " }";
  private static final String LIBRARY_LOOK_UPS =
      RUN
          + """
          {
            Own own = org.apache.commons.lang3.SerializationUtils.roundtrip(new Own());
            org.apache.commons.lang3.SerializationUtils.clone(int.class);
            var avro = org.apache.avro.reflect.ReflectData.get();
            if (avro.getClass(avro.getSchema(Own.class)) != Own.class
                || !avro.getSchema(Text.class).getName().equals("string")) {
              throw new Exception("Avro has the wrong classes");
            }
          }
          } class Own implements java.io.Serializable { int number;
          """;
  private static final String AT_EXIT =
      RUN
          + "{ java.io.File file = java.io.File.createTempFile(\"hook\", null);"
          + " file.deleteOnExit(); Runtime.getRuntime().addShutdownHook(new Thread(() ->"
          + " System.setProperty(\"hook.file\", file.getPath()))); }";
  private static final List<String> ALL =
      Stream.of(KEPT, DROPPED, List.of(SYSTEM_LOADER, LIBRARY_LOOK_UPS, AT_EXIT))
          .flatMap(List::stream)
          .toList();

  @TempDir static Path compiled;
  @TempDir Path workingFolder;
  private final String classPathBefore = System.getProperty("java.class.path");

  @BeforeAll
  static void compile() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", compiled.toString()));
    for (String body : ALL) {
      String source =
          "import java.util.*; import org.apache.hadoop.io.*; public class %s { %s }"
              .formatted(className(body), body);
      arguments.add(
          Files.writeString(compiled.resolve(className(body) + ".java"), source).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
  }

  @AfterEach
  void restoreClassPath() {
    System.setProperty("java.class.path", classPathBefore);
  }

  @ParameterizedTest
  @FieldSource("KEPT")
  void aLoaderThatIsAsGoodAsNewServesTheNextJob(String body) throws Exception {
    JobClasses classes = new JobClasses(workingFolder);
    assertThat(runTask(classes, job("a", 0), body)).isSameAs(runTask(classes, job("b", 0), body));
  }

  @ParameterizedTest
  @FieldSource("DROPPED")
  void anyOtherLoaderServesOneTask(String body) throws Exception {
    JobClasses classes = new JobClasses(workingFolder);
    assertThat(runTask(classes, job("a", 0), body))
        .isNotSameAs(runTask(classes, job("a", 0), body));
  }

  @Test
  void aJobThatAsksForReuseSharesStateOnlyWithItself() throws Exception {
    JobClasses classes = new JobClasses(workingFolder);
    ClassLoader first = runTask(classes, job("a", -1), DROPPED.get(0));
    assertThat(runTask(classes, job("a", -1), DROPPED.get(0))).isSameAs(first);
    assertThat(runTask(classes, job("b", -1), DROPPED.get(0))).isNotSameAs(first);
  }

  @Test
  void theSystemLoaderOfAJobsClassFindsTheJobsClasses() throws Exception {
    assertThat(runTask(new JobClasses(workingFolder), job("a", 0), SYSTEM_LOADER))
        .isInstanceOf(JobClassLoader.class);
  }

  @Test
  void hadoopsLibrariesFindTheClassesOfEachNewLoader() throws Exception {
    JobClasses classes = new JobClasses(workingFolder);
    assertThat(runTask(classes, job("a", 0), LIBRARY_LOOK_UPS))
        .isNotSameAs(runTask(classes, job("a", 0), LIBRARY_LOOK_UPS));
  }

  @Test
  void whatATaskLeavesForTheExitIsDoneWhenItEnds() throws Exception {
    runTask(new JobClasses(workingFolder), job("a", 0), AT_EXIT);
    assertThat(Path.of(System.clearProperty("hook.file"))).doesNotExist();
  }

  private static ClassLoader runTask(JobClasses classes, LocalJob job, String body)
      throws Exception {
    ClassLoader loader = classes.loaderFor(job, new Configuration(false), Map.of());
    try {
      loader.loadClass(className(body)).getMethod("task").invoke(null);
    } catch (InvocationTargetException e) {
      throw new AssertionError(e.getCause());
    }
    assertThat(SideEffects.undo()).isNull();
    assertThat(classes.release()).isNull();
    return loader;
  }

  private static LocalJob job(String id, int tasksPerJvm) {
    JobSpec.Builder spec = JobSpec.newBuilder().setJobId(id).setTasksPerJvm(tasksPerJvm);
    return LocalJob.newBuilder()
        .setJob(JobDescriptor.newBuilder().setSpec(spec))
        .addClasspath(compiled.toString())
        .build();
  }

  private static String className(String body) {
    return "Case" + ALL.indexOf(body);
  }
}
