/** Global declarations of the compiler macros of Vue and Svelte, and of the helpers that translated templates call. */
export const macroDeclarations = `
type __Unwrap<T> = 0 extends 1 & T ? any : T extends { value: infer V } ? (keyof T & string extends "value" | "effect" ? V : T) : T;
type __Constructed<C> = C extends () => infer V ? V : never;
type __AnyIfNever<T> = [T] extends [never] ? any : T;
type __PropValue<T> = __AnyIfNever<__Constructed<[T] extends [{ type: infer C }] ? C : T>>;
type __Element<T> = 0 extends 1 & T ? any : T extends Iterable<infer V> ? V : T extends object ? T[keyof T] : never;

declare function __unwrapRefs<T>(bindings: T): { [K in keyof T]: __Unwrap<T[K]> };
declare function __iterate<T>(source: T): __Element<T>[];
declare function __readStore<T>(store: { subscribe(run: (value: T) => void): unknown }): T;

declare function defineProps<T = any>(): T;
declare function defineProps(names: string[]): any;
declare function defineProps<T>(options: T): { [K in keyof T]: __PropValue<T[K]> };
declare function withDefaults<T>(props: T, defaults: unknown): T;
declare function defineModel<T = any>(...options: unknown[]): { value: T };

declare function $props<T = any>(): T;
declare function $bindable<T = any>(fallback?: T): T;
declare const $state: { <T = any>(initial?: T): T; raw<T = any>(initial?: T): T; snapshot<T>(state: T): T };
declare const $derived: { <T>(expression: T): T; by<T>(compute: () => T): T };
`;
