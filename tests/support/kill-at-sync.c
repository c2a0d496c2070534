// Usage: kill-at-sync NTH COUNT_FILE PROGRAM [ARGUMENT…]
// Kills the program just before its sync number NTH, counted over all its threads, and writes how
// many syncs it let through. It traces the program, since a static one takes no preloaded library.
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    AT_SYSTEM_CALL = SIGTRAP | 0x80,
    KILLED = 128 + SIGKILL
};

static bool is_about_to_sync(pid_t thread) {
    struct __ptrace_syscall_info call = {0};
    ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof call, &call);
    return call.op == PTRACE_SYSCALL_INFO_ENTRY &&
           (call.entry.nr == SYS_fsync || call.entry.nr == SYS_fdatasync);
}

static pid_t start_traced(char **command) {
    pid_t program = fork();
    if (program == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execv(command[0], command);
        _exit(127);
    }
    waitpid(program, NULL, 0);
    long options =
        PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    ptrace(PTRACE_SETOPTIONS, program, NULL, options);
    ptrace(PTRACE_SYSCALL, program, NULL, 0L);
    return program;
}

int main(int count, char **arguments) {
    FILE *counted = count > 3 ? fopen(arguments[2], "we") : NULL;
    if (!counted) {
        return 2;
    }
    long fatal = strtol(arguments[1], NULL, 10);
    pid_t program = start_traced(arguments + 3);
    long syncs = 0;
    int status = 0;
    for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
        if (!WIFSTOPPED(status)) {
            if (thread == program) {
                break;
            }
            continue;
        }
        long signal = WSTOPSIG(status);
        if (signal == AT_SYSTEM_CALL && is_about_to_sync(thread)) {
            if (syncs + 1 == fatal) {
                kill(program, SIGKILL);
                continue;
            }
            syncs++;
        }
        bool is_for_tracer = signal == AT_SYSTEM_CALL || signal == SIGTRAP || signal == SIGSTOP;
        ptrace(PTRACE_SYSCALL, thread, NULL, is_for_tracer ? 0L : signal);
    }
    fprintf(counted, "%ld\n", syncs);
    fclose(counted);
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED;
}
