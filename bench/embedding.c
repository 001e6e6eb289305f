/* The C API beside Lua 5.4's: a round trip, extension calls, timers, and the size of a host. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

enum { TRIPS = 2000000, CALLS = 5000000, TICKS = 2000, TIMERS = 500 };

typedef struct Meter {
    size_t bytes, allocations;
} Meter;

/* Both libraries take an allocator of this form. Lua passes no size with a new block. */
static void *metered(void *user, void *block, size_t old_size, size_t new_size)
{
    Meter *meter = user;
    meter->bytes += new_size - (block ? old_size : 0);
    meter->allocations += new_size > 0;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

/* The same job for both, which gives a number that they must agree on. */
typedef struct Contest {
    const char *name;
    int64_t count;
    const char *ges, *lua;
    void (*run_ges)(GesHost *host, int64_t *clock);
    void (*run_lua)(lua_State *lua);
} Contest;

static void damage_for_ges(GesCall *call, const GesValue *arguments, size_t count, void *user)
{
    (void)count;
    (void)user;
    ges_call_return(call,
                    ges_integer(ges_as_integer(arguments[0]) * 3 + ges_as_integer(arguments[1]),
                                GES_UNIT_NONE));
}

static int damage_for_lua(lua_State *lua)
{
    lua_pushinteger(lua, lua_tointeger(lua, 1) * 3 + lua_tointeger(lua, 2));
    return 1;
}

static int result_for_lua(lua_State *lua)
{
    *(int64_t *)lua_touserdata(lua, lua_upvalueindex(1)) = lua_tointeger(lua, 1);
    return 0;
}

static void call_lua(lua_State *lua, const char *name, lua_Integer argument)
{
    lua_getglobal(lua, name);
    lua_pushinteger(lua, argument);
    require(lua_pcall(lua, 1, 0, 0) == LUA_OK, name);
}

static void trips_in_ges(GesHost *host, int64_t *clock)
{
    const GesValue hit = ges_new_signature(NULL, "Hit(amount)");
    for (; *clock < TRIPS; ++*clock) {
        const GesValue amount = ges_integer(*clock, GES_UNIT_NONE);
        ges_host_send(host, hit, &amount, 1, ges_nothing());
        ges_host_run(host);
    }
    ges_release(hit);
}

static void trips_in_lua(lua_State *lua)
{
    for (lua_Integer i = 0; i < TRIPS; i++)
        call_lua(lua, "Hit", i);
}

static void calls_in_ges(GesHost *host, int64_t *clock)
{
    *clock = 0;
    send_one(host, "Go(count)", ges_integer(CALLS, GES_UNIT_NONE));
    ges_host_run(host);
}

static void calls_in_lua(lua_State *lua)
{
    call_lua(lua, "Go", CALLS);
}

static void timers_in_ges(GesHost *host, int64_t *clock)
{
    send_one(host, "Go(count)", ges_integer(TIMERS, GES_UNIT_NONE));
    for (; *clock <= INT64_C(1000000) * TICKS; *clock += 1000000)
        ges_host_run(host);
}

static void timers_in_lua(lua_State *lua)
{
    call_lua(lua, "Go", TIMERS);
    for (lua_Integer now = 0; now <= TICKS; now++)
        call_lua(lua, "Tick", now);
}

static const Contest contests[] = {
    {"A message in, a native handler called", TRIPS,
     "on Hit(amount) { emit Result(value: amount + 1) }",
     "function Hit(amount) Result(amount + 1) end", trips_in_ges, trips_in_lua},
    {"An extension called in a loop", CALLS,
     "on Go(count) { emit Result(value: :Range(1, count)[:sum i => :game.damage(i, 7) mod 10]) }",
     "function Go(count) local sum = 0 for i = 1, count do sum = sum + damage(i, 7) % 10 end "
     "Result(sum) end",
     calls_in_ges, calls_in_lua},
    /* Each timer waits 1, 2 or 4 seconds. */
    {"A timer that fires and sets itself again", (int64_t)TICKS *TIMERS * 7 / 12,
     "on Go(count) { for id from 1 to count emit Wake(id: id, wait: 2 ^ (id mod 3) * 1s, fired: 0) "
     "}\n"
     "on Wake(id, wait, fired) {\n"
     "  if id = 1 emit Result(value: fired)\n"
     "  emit after wait Wake(id: id, wait: wait, fired: fired + 1)\n"
     "}",
     "local heap, size, serial, now = {}, 0, 0, 0\n"
     "local function before(a, b) return a.due < b.due or (a.due == b.due and a.serial < b.serial) "
     "end\n"
     "local function wake(id, wait, fired)\n"
     "  if id == 1 then Result(fired) end\n"
     "  serial, size = serial + 1, size + 1\n"
     "  local timer, at = {due = now + wait, serial = serial, id = id, wait = wait, fired = fired "
     "+ 1}, size\n"
     "  while at > 1 and before(timer, heap[at // 2]) do heap[at] = heap[at // 2]; at = at // 2 "
     "end\n"
     "  heap[at] = timer\n"
     "end\n"
     "function Go(count) for id = 1, count do wake(id, 1 << id % 3, 0) end end\n"
     "function Tick(time)\n"
     "  now = time\n"
     "  while heap[1].due <= now do\n"
     "    local first, last, at = heap[1], heap[size], 1\n"
     "    size = size - 1\n"
     "    while at * 2 <= size do\n"
     "      local child = at * 2\n"
     "      if child < size and before(heap[child + 1], heap[child]) then child = child + 1 end\n"
     "      if not before(heap[child], last) then break end\n"
     "      heap[at], at = heap[child], child\n"
     "    end\n"
     "    heap[at] = last\n"
     "    wake(first.id, first.wait, first.fired)\n"
     "  end\n"
     "end",
     timers_in_ges, timers_in_lua},
};

typedef struct Lap {
    double time;
    int64_t result;
    size_t bytes, allocations;
} Lap;

static int64_t read_clock(void *clock)
{
    return *(const int64_t *)clock;
}

static Lap lap_in_ges(const Contest *contest)
{
    Lap lap = {0};
    Meter meter = {0};
    int64_t clock = 0;
    GesHostOptions options = roomy_options();
    options.allocator = &(GesAllocator){metered, &meter};
    if (contest->run_ges == timers_in_ges)
        options.clock = (GesClock){read_clock, &clock};
    GesHost *host = NULL;
    require(!ges_host_new(&options, &host) &&
                !ges_host_define_extension(host, "game.damage(_, _)", damage_for_ges, NULL),
            "no host");
    collect_result(host, "Result(value)", &lap.result);
    start_with(host, contest->ges);
    const Meter before = meter;
    const double start = seconds();
    contest->run_ges(host, &clock);
    lap =
        (Lap){seconds() - start, lap.result, before.bytes, meter.allocations - before.allocations};
    ges_host_release(host);
    return lap;
}

static Lap lap_in_lua(const Contest *contest)
{
    Lap lap = {0};
    Meter meter = {0};
    lua_State *lua = lua_newstate(metered, &meter);
    luaL_openlibs(lua);
    lap.bytes = meter.bytes;
    lua_register(lua, "damage", damage_for_lua);
    lua_pushlightuserdata(lua, &lap.result);
    lua_pushcclosure(lua, result_for_lua, 1);
    lua_setglobal(lua, "Result");
    require(luaL_dostring(lua, contest->lua) == LUA_OK, contest->name);
    const double start = seconds();
    contest->run_lua(lua);
    lap.time = seconds() - start;
    lua_close(lua);
    return lap;
}

int main(void)
{
    puts("| Through the C API | GES ns | Lua 5.4 ns | Ratio | GES allocations in all |\n| --- | "
         "---: | ---: | ---: | ---: |");
    for (size_t i = 0; i < sizeof contests / sizeof *contests; i++) {
        double ges = INFINITY;
        double lua = INFINITY;
        Lap ours = {0};
        for (int lap = 0; lap < LAPS; lap++) {
            const Lap theirs = lap_in_lua(&contests[i]);
            ours = lap_in_ges(&contests[i]);
            require(ours.result == theirs.result, "the two disagree");
            ges = fmin(ges, ours.time / (double)contests[i].count);
            lua = fmin(lua, theirs.time / (double)contests[i].count);
        }
        printf("| %s | %.1f | %.1f | %.2fx | %zu |\n", contests[i].name, ges * 1e9, lua * 1e9,
               lua / ges, ours.allocations);
    }
    printf("\nA started host with a small program: %zu bytes. A fresh Lua state with its "
           "libraries: %zu bytes.\n",
           lap_in_ges(&contests[0]).bytes, lap_in_lua(&contests[0]).bytes);
    return 0;
}
