#include <lauxlib.h>
#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

static pid_t parent;
static unsigned grace_seconds;

static void on_parent_gone(int signal_number) {
    (void)signal_number;
    // The signal also comes from a shell's `fg`, and when only the thread that spawned us ends.
    if (getppid() != parent) {
        alarm(grace_seconds);
    }
}

// The kernel is asked for SIGCONT because it also wakes a stopped process, and the alarm ends one
// that is stuck in a loop. A healthy one has the grace to finish its writes.
static int process_end_with_parent(lua_State *L) {
    grace_seconds = (unsigned)luaL_checkinteger(L, 1);
    parent = getppid();
    struct sigaction action = {.sa_handler = on_parent_gone, .sa_flags = SA_RESTART};
    sigaction(SIGCONT, &action, NULL);
    prctl(PR_SET_PDEATHSIG, SIGCONT);
    return 0;
}

static int process_ignore_broken_pipes(lua_State *L) {
    (void)L;
    (void)signal(SIGPIPE, SIG_IGN);
    return 0;
}

static int process_release_memory(lua_State *L) {
    (void)L;
    malloc_trim(0);
    return 0;
}

static uint64_t lower_to_resource_limit(uint64_t bytes, int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes ? limit.rlim_cur : bytes;
}

static int process_memory_limit(lua_State *L) {
    uint64_t bytes = uv_get_constrained_memory();
    if (bytes == 0 || bytes > LUA_MAXINTEGER) {
        bytes = LUA_MAXINTEGER;
    }
    bytes = lower_to_resource_limit(bytes, RLIMIT_AS);
    bytes = lower_to_resource_limit(bytes, RLIMIT_DATA);
    lua_pushinteger(L, (lua_Integer)bytes);
    return 1;
}

int luaopen_core_process(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"end_with_parent", process_end_with_parent},
        {"ignore_broken_pipes", process_ignore_broken_pipes},
        {"memory_limit", process_memory_limit},
        {"release_memory", process_release_memory},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
