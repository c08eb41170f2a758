"""The machine that runs compiled tests on one example at a time, by backtracking."""

cimport cython
from libc.stdlib cimport calloc, free
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from rrl.native.arithmetic cimport compare, compute
from rrl.native.bitsets cimport (
    ANY, ANY_GIVEN, WIDEST_SET, close_views, empty_sets, flag_meetings, lowest_bit, named_set, object_number,
    relate, room_for, set_of, take_diagonal,
)
from rrl.native.building cimport any_own
from rrl.native.facts cimport group_count, group_relation, relations
from rrl.native.keymap cimport Arena, allocate, clear, destroy, find, intern, key_of, new_record, out_of_memory
from rrl.native.primitives cimport NO_MATCH, apply
from rrl.native.program cimport STACK_SLOTS, WIDEST, Code, Lifetime, Operator, Primitive, Route
from rrl.native.terms cimport (
    HUGE, LIST, NOTHING, arguments_of, arity_of, from_python, has_arguments, integer_of, integer_term, is_integer,
    is_number, is_slot, kind_of, name_of, number_of, to_python,
)

cdef enum:
    DEEPEST_CALL = 1500  # then Prolog takes over
    MOST_STACK = 1 << 22  # bytes of the C stack; likewise
    MOST_ANSWERS = 1 << 22
    MOST_REACHED = 1 << 20  # by a search for distances; the graph may have no end
    SHORT_TABLE = 24  # scanned rather than indexed
    SCANS_BEFORE_INDEX = 4
    LONGEST_WALK = 32  # items of a list that is taken apart one by one
    MOST_RELATED = 2048  # for each word of a set; listing more would cost more than asking
    LASTING_ANSWERS = 1 << 21
    FLEETING = 1 << 30  # marks the count of such answers

cdef enum:
    NOT_INDEXED = UNSURE + 1  # from look_up, in place of a status

MOST_ARGUMENTS = WIDEST

cdef Term LIST_PAIR = from_python("[|]")


class NeedsProlog(Exception):
    """A machine on a thread that cannot call Prolog met a goal that only Prolog can answer."""


cdef class Fallback:
    """Answers the goals that the machine cannot. This one has no Prolog, and raises NeedsProlog."""

    cdef int ask(self, int procedure, const Term* inputs, int count, Observation* seen, Term action,
                 vector[Word]* answers, bint final) except -1 nogil:
        raise NeedsProlog

    cdef void forget(self) noexcept nogil:
        pass

    def refuse_operand(self, term):
        """Raise the error for a term that arithmetic cannot take."""
        raise NeedsProlog


cdef inline Term value(Term operand, const Word* frame) noexcept nogil:
    return frame[<unsigned int>operand] if is_slot(operand) else operand


cdef inline bint passes(const Operation* step, const Term* row, const Word* frame) noexcept nogil:
    cdef int i
    for i in range(step.check_count):
        if row[step.checks[i].position] != value(step.checks[i].term, frame):
            return False
    return True


cdef inline void bind(const Operation* step, const Term* row, Word* frame) noexcept nogil:
    cdef int i
    for i in range(step.output_count):
        frame[<unsigned int>step.outputs[i].term] = row[step.outputs[i].position]


cdef inline double seconds() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_MONOTONIC, &now)
    return now.tv_sec + 1e-9 * now.tv_nsec


@cython.final
cdef class Machine:
    """Runs the programs of one `Program` on one example at a time, with the answers that Prolog would give.

    It serves one thread. Several machines can share a program.
    """

    def __cinit__(self, Program program not None, Fallback fallback=None):
        self.program, self.fallback, self.builder = program, fallback or Fallback(), TermBuilder()
        self.slots = <Word*>calloc(STACK_SLOTS, sizeof(Word))
        if self.slots == NULL:
            out_of_memory()

    def __dealloc__(self):
        free(self.slots)
        destroy(&self.visited)
        for lifetime in range(3):
            destroy(&self.memories[lifetime])

    cdef int load(self, Observation seen) except -1 nogil:
        cdef const Word* at = seen.cells
        cdef int relation
        self.unload()
        self.seen, self.listing = seen, UNTRIED
        if self.facts.size() < relations.size():
            self.facts.resize(relations.size())
        while at < seen.cells + seen.size:
            relation = group_relation(at[0])
            self.loaded.push_back(relation)
            self.facts[relation] = Table(at + 1, group_count(at[0]))
            at += 1 + group_count(at[0]) * relations[relation].arity
        return 0

    cdef void unload(self) noexcept nogil:
        cdef int relation
        for relation in self.loaded:
            self.facts[relation].count = 0
        self.loaded.clear()
        self.fallback.forget()
        self.keep_fleeting()
        self.builder.clear()
        clear(&self.memories[<int>Lifetime.STATE])
        if self.memories[<int>Lifetime.FOREVER].count > LASTING_ANSWERS:
            clear(&self.memories[<int>Lifetime.FOREVER])

    cdef void keep_fleeting(self) noexcept nogil:
        """Give lasting answers terms that last as well, or else forget them."""
        cdef Arena* lasting = &self.memories[<int>Lifetime.FOREVER].arena
        cdef Fleeting answers
        cdef Record* record
        cdef Term* cells
        cdef size_t i
        for answers in self.fleeting:
            record, cells = answers.record, <Term*>answers.record.first
            for i in range(answers.size):
                cells[i] = self.builder.share(cells[i], False)
                if cells[i] == NOTHING:
                    record.first = record.second = 0
                    break
            if record.second & FLEETING:
                record.first = <Word>key_of(new_record(lasting, cells, answers.size))
                record.second -= FLEETING
        self.fleeting.clear()

    cdef void consider(self, Term action) noexcept nogil:
        self.action = action
        if self.program.lists_by_row:
            self.listing = UNTRIED
        clear(&self.memories[<int>Lifetime.ROW])

    cdef int solve(self, int entry) except -1 nogil:
        """Run a program whose inputs are in the first slots. True if it stopped at a solution."""
        self.top, self.depth, self.witnessed = self.slots + self.program.widest_frame, 0, False
        self.stack_start = <uintptr_t>&entry
        self.pending.clear()
        self.large.clear()
        self.culprit = NOTHING
        if self.visited.count:
            clear(&self.visited)
        if self.facts.size() < self.program.wanted.size():
            self.facts.resize(self.program.wanted.size())
        cdef int status = self.run(entry, self.slots)
        return self.complain() if status == UNSURE else status == FOUND

    cdef Term delegate(self, int operator, Term left, Term right) except? 0 nogil:
        """What Prolog makes of arithmetic that the machine cannot do: 1 or 0 for a comparison, NOTHING for an error.

        Only a query's own is done so. A rule is quicker handed over whole.
        """
        cdef Term[3] inputs = [integer_term(operator), left, right]
        cdef Answers answers
        self.culprit = right if is_number(left) else left
        if self.depth:
            return NOTHING
        self.depth += 1  # so that an error comes back here
        cdef int status = self.call(self.program.arithmetic, inputs, 3, &answers)
        self.depth -= 1
        return NOTHING if status == UNSURE else answers.table.cells[0]

    cdef int complain(self) except -1 nogil:
        with gil:
            self.fallback.refuse_operand(to_python(self.culprit))
        return 0

    cdef int run(self, int at, Word* frame) except -1 nogil:
        """Run the operations from `at` on, and return a Status. The commonest are here, and the rest in `control`."""
        cdef const Operation* step
        cdef Word[WIDEST] inputs
        cdef Table table
        cdef Answers answers
        cdef Term term, right
        cdef int i, status
        while True:
            step = &self.program.operations[at]
            if step.code == Code.FLAG:
                i = self.flag_offset + step.target
                self.flags[i >> 6] |= <uint64_t>1 << (i & 63)
                return FOUND
            elif step.code == Code.FACTS:
                return self.scan(step, self.facts[step.target], relations[step.target].arity, Lifetime.STATE, frame)
            elif step.code == Code.TABLE:
                table = self.program.tables[step.target]
                return self.scan(step, table, self.program.table_widths[step.target], Lifetime.FOREVER, frame)
            elif step.code == Code.CALL:
                for i in range(step.operand_count):
                    inputs[i] = value(step.operands[i], frame)
                if self.call(step.target, inputs, step.operand_count, &answers) == UNSURE:
                    return UNSURE
                i = self.program.procedures[step.target].width
                return self.scan(step, answers.table, i, answers.lifetime, frame)
            elif step.code == Code.ALL:
                for i in range(step.operand_count):
                    if self.run(step.operands[i], frame) == UNSURE:
                        return UNSURE
                return MORE
            elif step.code == Code.RELATE:
                self.related += 1
                status = relate(&self.bits, step.target, value(step.operands[0], frame), value(step.operands[1], frame))
                # One by one, a closure takes a search from each object, and so is always worth listing.
                if not status or self.related > MOST_RELATED * self.bits.words and not self.program.closes:
                    return UNSURE
                return MORE
            elif step.code == Code.ENTER:
                for i in range(step.operand_count):
                    self.top[i] = value(step.operands[i], frame)
                frame, self.flag_offset = self.top, step.next
                self.top += self.program.widest_frame
                self.ranges += 2 * step.other
                status = self.run(step.target, frame)
                self.ranges -= 2 * step.other
                self.top = frame
                return UNSURE if status == UNSURE else MORE
            elif step.code == Code.SWEEP:
                if not self.sweep(step, frame) and self.run(step.other, frame) == UNSURE:
                    return UNSURE
            elif step.code == Code.UNPACK:
                term = value(step.operands[0], frame)
                if not has_arguments(term) or name_of(term) != step.operands[1]:
                    return MORE
                if arity_of(term) != <size_t>step.target or not passes(step, arguments_of(term), frame):
                    return MORE
                bind(step, arguments_of(term), frame)
            elif step.code == Code.ACTION:
                if self.action == NOTHING:
                    return MORE
                frame[step.target] = self.action
            elif step.code == Code.SET:
                frame[step.target] = value(step.operands[0], frame)
            elif step.code == Code.SAME:
                if value(step.operands[0], frame) != value(step.operands[1], frame):
                    return MORE
            elif step.code == Code.COMPARE:
                term, right = value(step.operands[0], frame), value(step.operands[1], frame)
                status = compare(step.other, term, right)
                if status < 0:
                    term = self.delegate(step.other, term, right)
                    if term == NOTHING:
                        return UNSURE
                    status = integer_of(term)
                if not status:
                    return MORE
            elif step.code == Code.COMPUTE:
                term, right = value(step.operands[0], frame), value(step.operands[1], frame)
                frame[step.target] = compute(step.other, term, right)
                if frame[step.target] == NOTHING:
                    frame[step.target] = self.delegate(step.other, term, right)
                    if frame[step.target] == NOTHING:
                        return UNSURE
            elif step.code == Code.BRANCH:
                status = self.run(step.target, frame)
                if status == UNSURE:
                    return UNSURE
                at = step.next if status == FOUND else step.other
                continue
            elif step.code == Code.SUCCEED:
                return FOUND
            elif step.code == Code.FAIL:
                return MORE
            elif Code.APPLY <= step.code <= Code.GATHER:
                status = self.construct(step, frame)
                if status != FOUND:
                    return status
            else:
                return self.control(step, frame)
            at = step.next

    cdef int control(self, const Operation* step, Word* frame) except -1 nogil:
        cdef Term term = value(step.operands[0], frame) if step.operand_count else NOTHING
        cdef Word[WIDEST + 1] key
        cdef Record* record
        cdef double* bounds
        cdef Term last, given
        cdef long long number
        cdef int i, status = MORE
        if step.code == Code.CLOSE:
            close_views(&self.bits, step.target)
        elif step.code == Code.DIAGONAL:
            take_diagonal(&self.bits, step.other, step.target)
        elif step.code == Code.SIFT:
            if not self.sift(step, frame) and self.run(step.other, frame) == UNSURE:
                return UNSURE
        elif step.code == Code.NUMBER:
            bounds = self.ranges + 2 * step.target
            if not is_number(term) and kind_of(term) != HUGE:
                term = self.delegate(Operator.MAXIMUM, term, term)  # it may be an expression, such as inf or 1/3
            if is_number(term):
                bounds[0], bounds[1] = min(bounds[0], number_of(term)), max(bounds[1], number_of(term))
            elif term == NOTHING:
                return UNSURE
            else:
                self.large.push_back(BigNumber(bounds, term))
        elif step.code == Code.ANSWER:
            for i in range(step.operand_count):
                self.pending.push_back(value(step.operands[i], frame))
            self.answer_count += 1
            return FOUND if step.target else UNSURE if self.answer_count > MOST_ANSWERS else MORE
        elif step.code == Code.WITNESS:
            if not self.witnessed:
                self.witness.resize(step.operand_count)
                self.varies.assign(step.operand_count, False)
            for i in range(step.operand_count):
                if not self.witnessed:
                    self.witness[i] = value(step.operands[i], frame)
                elif self.witness[i] != value(step.operands[i], frame):
                    self.varies[i] = True
                    status = FOUND if step.target else MORE
            self.witnessed = True
        elif step.code == Code.FOLD:
            last = frame[step.target] or term
            frame[step.target] = compute(step.other, last, term) or self.delegate(step.other, last, term)
            return UNSURE if frame[step.target] == NOTHING else MORE
        elif step.code == Code.FRESH:
            key[0] = <Word>step
            for i in range(step.operand_count):
                key[i + 1] = value(step.operands[i], frame)
            record = intern(&self.visited, key, step.operand_count + 1)
            record.first += 1
            return self.run(step.next, frame) if record.first == 1 else MORE
        elif step.code == Code.EITHER:
            return self.run(step.next, frame) or self.run(step.other, frame)
        elif step.code == Code.CUT:
            return self.run(step.next, frame) or PRUNED
        elif step.code == Code.EXHAUST:
            return UNSURE if self.run(step.target, frame) == UNSURE else self.run(step.next, frame)
        elif step.code == Code.MEMBER:
            if kind_of(term) != LIST:
                return UNSURE
            return self.scan(step, Table(arguments_of(term), arity_of(term)), 1, Lifetime.STATE, frame)
        elif step.code == Code.LEGAL:
            return self.scan(step, Table(self.seen.actions, self.seen.action_count), 1, Lifetime.STATE, frame)
        elif step.code == Code.BETWEEN:
            last = value(step.operands[1], frame)
            if not (is_integer(term) and is_integer(last)) or integer_of(last) - integer_of(term) > MOST_ANSWERS:
                return UNSURE
            if step.operand_count == 3:
                given = value(step.operands[2], frame)
                if not is_integer(given):
                    return UNSURE
                return self.run(step.next, frame) if integer_of(term) <= integer_of(given) <= integer_of(last) else MORE
            for number in range(integer_of(term), integer_of(last) + 1):
                frame[step.target] = integer_term(number)
                status = self.run(step.next, frame)
                if status:
                    break
        elif step.code == Code.EACH_ACTION:
            term = self.action
            for i in range(<int>self.seen.action_count):
                self.action = self.seen.actions[i]
                status = self.run(step.next, frame)
                if status:
                    break
            self.action = term
        elif step.code == Code.COLLECT:
            self.bag.push_back(term)
            return UNSURE if self.depth and self.bag.size() > MOST_ANSWERS else MORE
        elif step.code == Code.GIVE_UP:
            return UNSURE
        return status

    cdef int construct(self, const Operation* step, Word* frame) except -1 nogil:
        """Put a term in the step's slot, and return FOUND; or else MORE if there is none, or UNSURE."""
        cdef size_t base = self.bag.size()
        cdef Term term = NOTHING
        cdef int i
        if step.code == Code.APPLY:
            term = value(step.operands[0], frame)
            # Each tail is a copy, so walking a long list is quicker in Prolog. Only a rule can be handed over.
            if step.other == Primitive.TAIL and self.depth and kind_of(term) == LIST and arity_of(term) > LONGEST_WALK:
                return UNSURE
            term = apply(self.builder, step.other, term, value(step.operands[1], frame), LIST_PAIR)
        elif step.code == Code.BUILD:
            base = self.builder.begin(step.operands[0])
            for i in range(1, step.operand_count):
                self.builder.keys.push_back(value(step.operands[i], frame))
            term = self.builder.finish(base)
        else:
            if self.run(step.other, frame) != UNSURE:
                term = self.builder.list_of(self.bag.data() + base, self.bag.size() - base)
            self.bag.resize(base)
        if self.builder.strained:
            self.builder.strained = False
            if self.depth:  # a query's own terms are few, and Prolog cannot take it over
                return UNSURE
        frame[step.target] = term
        return UNSURE if term == NOTHING else MORE if term == NO_MATCH else FOUND

    cdef inline int scan(self, const Operation* step, Table table, size_t width, int life, Word* frame) except -1 nogil:
        cdef const Term* row = table.cells
        cdef const Term* column = row
        cdef Term wanted = NOTHING
        cdef size_t i
        cdef int status
        if step.check_count:
            if table.count > SHORT_TABLE:
                status = self.look_up(step, table, width, life, frame)
                if status != NOT_INDEXED:
                    return status
            column, wanted = row + step.checks[0].position, value(step.checks[0].term, frame)
        for i in range(table.count):
            if wanted == NOTHING or column[i * width] == wanted and passes(step, row + i * width, frame):
                bind(step, row + i * width, frame)
                status = self.run(step.next, frame)
                if status or step.once:
                    return status
        return MORE

    cdef int look_up(self, const Operation* step, Table table, size_t width, int life, Word* frame) except -1 nogil:
        """Match through an index on the checked columns. NOT_INDEXED if an index would not pay yet."""
        cdef KeyMap* memory = &self.memories[life]
        cdef Word[WIDEST + 1] key
        cdef Record* record
        cdef Word* links
        cdef size_t row
        cdef int i, status, size = step.check_count + 1
        key[0] = <Word>table.cells
        for i in range(step.check_count):
            key[i + 1] = step.checks[i].position
        cdef Record* index = intern(memory, key, size)  # first: each row's link to the next alike; second: its uses
        index.second += 1
        if index.second <= SCANS_BEFORE_INDEX:
            return NOT_INDEXED
        key[0] = <Word>index
        if not index.first:
            links = allocate(&memory.arena, table.count)
            for row in reversed(range(table.count)):
                for i in range(step.check_count):
                    key[i + 1] = table.cells[row * width + step.checks[i].position]
                record = intern(memory, key, size)
                links[row], record.first = record.first, row + 1
            index.first = <Word>links
        for i in range(step.check_count):
            key[i + 1] = value(step.checks[i].term, frame)
        record = find(memory, key, size)
        row = record.first if record else 0
        while row:
            bind(step, table.cells + (row - 1) * width, frame)
            status = self.run(step.next, frame)
            if status or step.once:
                return status
            row = (<Word*>index.first)[row - 1]
        return MORE

    cdef int list_state(self, size_t words) except -1 nogil:
        """Fill the bit sets, with at least so many words to a set."""
        cdef Word* frame = self.top
        cdef size_t views = self.program.views
        # Wide sets do not repay listing them for each action, unless they save searches.
        cdef size_t widest = 1 if self.program.lists_by_row and not self.program.closes else WIDEST_SET
        self.listing = UNLISTABLE
        if self.respite:
            self.respite -= 1
            return 0
        self.top += self.program.widest_frame
        self.depth += 1  # an error here is only a reason to ask one by one
        while words <= widest:
            if self.sets.size() < room_for(views, words):
                self.sets.resize(room_for(views, words))
            empty_sets(&self.bits, self.sets.data(), views, words)
            self.related = 0
            if self.run(self.program.listing, frame) != UNSURE:
                self.listing, self.setbacks = LISTED, 0
            if not self.bits.crowded:
                break
            words += 1
        if self.listing != LISTED:
            self.setbacks += 1
            self.respite = (<size_t>1 << min(self.setbacks, <size_t>20)) - 2
        self.depth -= 1
        self.top = frame
        return 0

    cdef inline int find_sets(self, int count, const Word* frame, const uint64_t** sets) except -1 nogil:
        """Those of the objects in the first slots. False if the state is too large for the bit sets."""
        cdef int i
        if self.listing == UNTRIED:  # it is likely to have as many objects as the last
            self.list_state(max((self.bits.count + 63) // 64, 1))
        while self.listing == LISTED:
            for i in range(count):
                sets[i] = set_of(&self.bits, object_number(&self.bits, frame[i]), 0)
            if not self.bits.crowded:
                break
            self.list_state(self.bits.words + 1)
        sets[ANY_GIVEN] = set_of(&self.bits, ANY, 0)
        return self.listing == LISTED

    cdef inline int sweep(self, const Operation* step, const Word* frame) except -1 nogil:
        """Set the flag of each intersection that holds. False if the bit sets cannot say."""
        cdef const uint64_t* sets[ANY_GIVEN + 1]
        cdef BitSets* bits = &self.bits
        if not self.find_sets(step.target, frame, sets):
            return False
        if bits.words == 1:  # the C compiler makes a version without the loop over words
            flag_meetings(bits, sets, step.operands, step.operand_count, 1, self.flags, self.flag_offset)
        else:
            flag_meetings(bits, sets, step.operands, step.operand_count, bits.words, self.flags, self.flag_offset)
        return True

    cdef int sift(self, const Operation* step, Word* frame) except -1 nogil:
        """Set a flag for each set with an object that passes a test. False if the bit sets cannot say.

        The operands are, for each test, its program, how many sets follow, and a word for each: its flag above its
        24-bit name. A test is asked at most once about an object, which it finds in the slot after the given ones.
        """
        cdef const uint64_t* sets[ANY_GIVEN + 1]
        cdef const uint64_t* members
        cdef uint64_t[WIDEST_SET] asked, passed
        cdef uint64_t bit, found
        cdef size_t word, flag
        cdef int at = 0, test, status = MORE, i
        if not self.find_sets(step.target, frame, sets):
            return False
        while at < step.operand_count:
            test, at = step.operands[at], at + 2
            for word in range(self.bits.words):
                asked[word] = passed[word] = 0
            for i in range(at, at + <int>step.operands[at - 1]):
                members = named_set(sets, step.operands[i], self.bits.words)
                found = 0
                for word in range(self.bits.words):
                    while members[word] & ~asked[word]:  # all of them, so that no error goes unseen
                        bit = lowest_bit(members[word] & ~asked[word])
                        frame[step.target] = self.bits.terms[self.bits.buckets[64 * word + bit]]
                        self.depth += 1  # an error here is only a reason to ask in Prolog's order
                        status = self.run(test, frame)
                        self.depth -= 1
                        if status == UNSURE:
                            return False
                        asked[word] |= <uint64_t>1 << bit
                        passed[word] |= <uint64_t>(status == FOUND) << bit
                    found |= members[word] & passed[word]
                flag = self.flag_offset + (step.operands[i] >> 24)
                self.flags[flag >> 6] |= <uint64_t>(found != 0) << (flag & 63)
            at += step.operands[at - 1]
        return True

    cdef int call(self, int number, const Term* inputs, int count, Answers* answers) except -1 nogil:
        """Find all of a procedure's answers, or recall them."""
        cdef Procedure* procedure = &self.program.procedures[number]
        cdef int life = min(procedure.lifetime, <int>Lifetime.ROW)
        if life == Lifetime.FOREVER and self.builder.own_count and any_own(inputs, count):
            life = Lifetime.STATE
        cdef KeyMap* memory = &self.memories[life]
        cdef Word[WIDEST + 2] key
        cdef size_t i
        key[0] = number
        for i in range(<size_t>count):
            key[i + 1] = inputs[i]
        key[count + 1] = self.action
        cdef Record* record = intern(memory, key, count + 1 + (procedure.lifetime == Lifetime.ROW))
        if not record.first or procedure.lifetime == Lifetime.CALL_ONLY:
            if self.answer(number, inputs, count, life, record) == UNSURE:
                return UNSURE
        answers.table = Table(<Term*>record.first, record.second & (FLEETING - 1))
        answers.lifetime = <int>Lifetime.STATE if record.second & FLEETING else life
        return MORE

    cdef int answer(self, int number, const Term* inputs, int count, int life, Record* record) except -1 nogil:
        """Find all of a procedure's answers, and keep them in a record of the memory with this lifetime."""
        cdef Procedure* procedure = &self.program.procedures[number]
        cdef size_t base = self.pending.size(), outer_count = self.answer_count, size, i
        cdef int status = UNSURE, route = procedure.route
        cdef Term* cells
        cdef bint fleeting
        self.answer_count = 0
        if route == Route.CLOSURE or route == Route.DISTANCES:
            status = self.reach(procedure.entry, inputs[0], procedure.width)
        elif route != Route.PROLOG:
            status = self.derive(procedure, inputs, count)
        if route == Route.PROLOG or status == UNSURE and self.depth == 0 and route in (Route.RULES, Route.DISTANCES):
            self.pending.resize(base)
            status = self.ask(number, inputs, count)
        if status != UNSURE:
            size = self.pending.size() - base
            fleeting = life == Lifetime.FOREVER and self.builder.own_count and any_own(self.pending.data() + base, size)
            cells = allocate(&self.memories[<int>Lifetime.STATE if fleeting else life].arena, size)
            for i in range(size):
                cells[i] = self.pending[base + i]
            record.first, record.second = <Word>cells, self.answer_count
            if fleeting:
                self.fleeting.push_back(Fleeting(record, size))
                record.second |= FLEETING
            elif life != Lifetime.FOREVER and procedure.lifetime == Lifetime.FOREVER:
                # Its inputs were built in this state. If they last, the answers that a later state finds will too.
                record = new_record(&self.memories[life].arena, inputs, count)
                record.first = <Word>key_of(record)
                self.fleeting.push_back(Fleeting(record, count))
        self.pending.resize(base)
        self.answer_count = outer_count
        return status

    cdef int ask(self, int number, const Term* inputs, int count) except -1 nogil:
        """Have Prolog answer a procedure."""
        cdef size_t base = self.pending.size(), i
        cdef double started = seconds()
        cdef int found = self.fallback.ask(
            number, inputs, count, &self.seen, self.action, &self.pending, self.depth == 0
        )
        if self.waits.size() <= <size_t>number:
            self.waits.resize(number + 1)
        self.waits[number].first += 1
        self.waits[number].second += seconds() - started
        cdef Procedure* procedure = &self.program.procedures[number]
        self.questions += procedure.lifetime != Lifetime.FOREVER  # earlier work may have answered those
        procedure.route = Route.PROLOG  # a rule that was unsure once would be slow to find out again
        for i in range(base, self.pending.size()):
            self.pending[i] = self.builder.adopt(self.pending[i])
        self.answer_count = found
        return UNSURE if found < 0 else MORE

    cdef int derive(self, Procedure* procedure, const Term* inputs, int count) except -1 nogil:
        cdef Word* frame = self.top
        cdef int i, status, deeper = procedure.route == Route.RULES
        if self.depth > DEEPEST_CALL or frame + procedure.frame > self.slots + STACK_SLOTS:
            return UNSURE
        if <uintptr_t>&frame + MOST_STACK < self.stack_start:
            return UNSURE
        for i in range(count):
            frame[i] = inputs[i]
        self.top += procedure.frame
        self.depth += deeper
        status = self.run(procedure.entry, frame)
        self.depth -= deeper
        self.top = frame
        return status

    cdef int reach(self, int edge, Term source, size_t width) except -1 nogil:
        """Answer with every node that edges lead to from the source, breadth first. A width of 2 adds its distance."""
        cdef size_t base = self.pending.size(), expanded = 0, i, j
        cdef Word[3] key = [<Word>0, 0, 0]
        cdef long long distance = 0
        cdef Record* record
        cdef Answers edges
        cdef Term node
        while True:
            if self.call(edge, &source, 1, &edges) == UNSURE:
                return UNSURE
            for i in range(edges.table.count):
                # The first answers are searched one by one, and only the later ones are hashed.
                node, j = edges.table.cells[i], 0
                while j < min(self.answer_count, <size_t>SHORT_TABLE) and self.pending[base + j * width] != node:
                    j += 1
                if j == SHORT_TABLE:
                    if not key[0]:
                        key[0] = <Word>allocate(&self.visited.arena, 1)  # an address that no other search has
                    key[1] = node
                    record = intern(&self.visited, key, 2)
                    record.first += 1
                    if record.first > 1:
                        continue
                elif j < self.answer_count:
                    continue
                self.pending.push_back(node)
                if width == 2:
                    self.pending.push_back(integer_term(distance + 1))
                self.answer_count += 1
            if expanded == self.answer_count:
                return MORE
            source = self.pending[base + expanded * width]
            if width == 2:
                distance = integer_of(self.pending[base + expanded * width + 1])
                if self.answer_count > MOST_REACHED:
                    return UNSURE
            expanded += 1
