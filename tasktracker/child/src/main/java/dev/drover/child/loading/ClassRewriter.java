package dev.drover.child.loading;

import dev.drover.child.loading.ClassFile.Statics;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Makes a job's class tell {@link SideEffects} when it is initialized, and when it calls what would
 * outlast the task. No member is added, so serial version numbers stay as they are.
 */
final class ClassRewriter extends ClassVisitor {
  private static final String HOOKS = Type.getInternalName(SideEffects.class);
  private static final int METHOD_REFERENCE = 10;
  private static final int INTERFACE_METHOD_REFERENCE = 11;

  /** Each has a stand-in of the same name in {@link SideEffects}. */
  private static final Set<String> REPLACED =
      Set.of(
          "java/io/File.deleteOnExit",
          "java/lang/Runtime.addShutdownHook",
          "org/apache/hadoop/util/ShutdownHookManager.addShutdownHook",
          "java/lang/ClassLoader.getSystemClassLoader",
          "java/lang/ClassLoader.getSystemResource",
          "java/lang/ClassLoader.getSystemResourceAsStream",
          "java/lang/ClassLoader.getSystemResources");

  /** By class, the methods whose effect on the JVM cannot be undone. */
  private static final Map<String, Set<String>> LASTING =
      Map.ofEntries(
          lasting("java/lang/System", "load", "loadLibrary", "setSecurityManager"),
          lasting("java/lang/Runtime", "load", "loadLibrary"),
          lasting("java/net/URL", "setURLStreamHandlerFactory"),
          lasting("java/net/URLConnection", "setContentHandlerFactory", "setDefaultUseCaches"),
          lasting("java/net/HttpURLConnection", "setFollowRedirects"),
          lasting("java/net/Authenticator", "setDefault"),
          lasting("java/net/CookieHandler", "setDefault"),
          lasting("java/net/ProxySelector", "setDefault"),
          lasting("java/net/ResponseCache", "setDefault"),
          lasting(
              "java/security/Security",
              "addProvider",
              "insertProviderAt",
              "removeProvider",
              "setProperty"),
          lasting("java/sql/DriverManager", "registerDriver", "setLoginTimeout", "setLogWriter"),
          lasting(
              "java/util/logging/Logger",
              "setLevel",
              "addHandler",
              "removeHandler",
              "setUseParentHandlers"),
          lasting("java/util/logging/LogManager", "readConfiguration", "reset"),
          lasting("javax/management/MBeanServer", "registerMBean"),
          lasting("javax/net/ssl/SSLContext", "setDefault"),
          lasting(
              "javax/net/ssl/HttpsURLConnection",
              "setDefaultSSLSocketFactory",
              "setDefaultHostnameVerifier"),
          lasting("javax/security/auth/login/Configuration", "setConfiguration"),
          lasting("sun/misc/Signal", "handle"),
          lasting("org/apache/hadoop/conf/Configuration", "setRestrictSystemPropertiesDefault"),
          lasting("org/apache/hadoop/fs/FileSystem", "enableSymlinks"),
          lasting("org/apache/hadoop/io/WritableFactories", "setFactory"),
          lasting("org/apache/hadoop/io/WritableName", "setName", "addName"),
          lasting("org/apache/hadoop/metrics2/lib/DefaultMetricsSystem", "initialize"),
          lasting("org/apache/hadoop/metrics2/util/MBeans", "register"),
          lasting("org/apache/hadoop/net/NetUtils", "addStaticResolution"),
          lasting("org/apache/hadoop/security/SecurityUtil", "setConfiguration", "login"),
          lasting(
              "org/apache/hadoop/security/UserGroupInformation",
              "setConfiguration",
              "loginUserFromKeytab"));

  private final Statics statics;
  private final boolean hasWatchedCalls;
  private final String className;

  private ClassRewriter(ClassWriter out, String className, Statics statics, boolean watched) {
    super(Opcodes.ASM9, out);
    this.className = className.replace('/', '.');
    this.statics = statics;
    this.hasWatchedCalls = watched;
  }

  static byte[] rewrite(ClassReader reader, byte[] original, Statics statics) {
    boolean watched = hasWatchedCalls(reader);
    if (!watched && statics != Statics.PURE && statics != Statics.IMPURE) {
      return original;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ClassRewriter(writer, reader.getClassName(), statics, watched), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
    boolean initializer = name.equals("<clinit>");
    return initializer || hasWatchedCalls ? new MethodRewriter(out, initializer) : out;
  }

  private static boolean hasWatchedCalls(ClassReader reader) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      int tag = offset == 0 ? 0 : reader.readByte(offset - 1);
      if (tag == METHOD_REFERENCE || tag == INTERFACE_METHOD_REFERENCE) {
        String owner = reader.readClass(offset, buffer);
        String name = reader.readUTF8(reader.getItem(reader.readUnsignedShort(offset + 2)), buffer);
        if (isLasting(owner, name) || REPLACED.contains(owner + '.' + name)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isLasting(String owner, String name) {
    return LASTING.getOrDefault(owner, Set.of()).contains(name);
  }

  private static Map.Entry<String, Set<String>> lasting(String owner, String... methods) {
    return Map.entry(owner, Set.of(methods));
  }

  private final class MethodRewriter extends MethodVisitor {
    private final boolean initializer;

    MethodRewriter(MethodVisitor out, boolean initializer) {
      super(Opcodes.ASM9, out);
      this.initializer = initializer;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (initializer) {
        callHook(statics == Statics.PURE ? "startPureInitializer" : "startInitializer", className);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (initializer && statics == Statics.PURE && opcode == Opcodes.RETURN) {
        callHook("endPureInitializer", className);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (isLasting(owner, name)) {
        callHook("noteLastingChange", "a task called " + owner.replace('/', '.') + '.' + name);
      }
      if (opcode != Opcodes.INVOKESPECIAL && REPLACED.contains(owner + '.' + name)) {
        String receiver = opcode == Opcodes.INVOKESTATIC ? "" : 'L' + owner + ';';
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC, HOOKS, name, '(' + receiver + descriptor.substring(1), false);
      } else {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 1, maxLocals);
    }

    private void callHook(String name, String argument) {
      super.visitLdcInsn(argument);
      super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, name, "(Ljava/lang/String;)V", false);
    }
  }
}
